import type { Env, Revision, ServiceConfig } from './config.js';
import type { Log } from './log.js';

export const READY_TIMEOUT_MS = 30_000;

/** How Vite, Astro and Next.js refuse to run twice in one folder. */
export const FOLDER_LOCKED =
  /Found another Vite \w+ process|Another (astro|next) \w+ \w+ is already running|is another instance of next \w+ running/;

/** A folder of the working tree, and the one that takes its place in a revision. */
export interface Move {
  from: string;
  to: string;
}

/** The app or one of its services, as one side runs it. */
export interface ProcessPlan {
  /** `'app'`, or the service's name. */
  name: string;
  config: ServiceConfig;
  /** Absolute, and inside the side's revision. */
  cwd: string;
  /** The revision's variables. */
  env: Env;
  /** What is already running at its `url` cannot stand in for it. */
  revised: boolean;
  /** The revision's label. */
  label?: string;
  /** Set if it runs elsewhere than in the working tree. */
  move?: Move;
  /** Set in a copy: the lock to claim while it runs there. */
  lease?: string;
  /** What to add when it fails to start. */
  hint?: string;
  /** Why it may not be quite the revision. */
  warnings?: string[];
  /** The same process in a folder of its own, for a server that finds its folder locked. */
  spare?: () => Promise<ProcessPlan>;
  /** The same process in another revision, ready to run. */
  at?: (revision: Revision) => Promise<ProcessPlan>;
}

/** What a launcher is given for one start. */
export interface Launch {
  plan: ProcessPlan;
  /** `command`, or `start`. */
  command?: string;
  /** All of its variables. */
  env: Env;
  /** Those that the config and the spec chose. */
  chosenEnv: Env;
  log: Log;
  /** No page is waiting for it, as one is during a restart. */
  first: boolean;
  /** Aborted when the test is over. */
  signal: AbortSignal;
}

/** A server that is ready. */
export interface Started {
  /** Where it listens. */
  origin: string;
  /** The named groups of its `wait`. */
  variables?: Record<string, string>;
  /** Its command has handed it to a daemon or a container, where no signal reaches it. */
  outOfReach?: boolean;
}

/** `ending` ends a sentence: `exited with code 1`. `tail` has the last output. */
export type OnDeath = (ending: string, tail: string) => void;

/** One way to bring a server up and down: as a child process, through the keeper, or at an address of its own. */
export interface Launcher {
  start(launch: Launch): Promise<Started>;
  stop(signal: NodeJS.Signals): Promise<void>;
  /** Reports a death that has not been noticed yet. */
  checkAlive(): Promise<void>;
  /** Ends a test's or a worker's use of it. */
  close(): Promise<void>;
}

/** For an app at `baseURL`, or one that Playwright has started. Whether it answers is for the page to find out. */
export function startedByOthers(url: string): Launcher {
  const nothing = (): Promise<void> => Promise.resolve();
  return { start: () => Promise.resolve({ origin: url }), stop: nothing, checkAlive: nothing, close: nothing };
}

/** Why holdframe has no hold on such an app, and the remedy. */
export function notOurs({ webServer }: ServiceConfig): string {
  if (webServer?.reused) return 'it was running already, and is reused. Stop it, so that holdframe starts its own.';
  return webServer?.key === 'baseURL'
    ? 'it is already running at baseURL. Add a `webServer` that starts it, or pass --start to `holdframe prove`.'
    : 'Playwright owns this `webServer`. Run the spec with `holdframe prove`, which starts the server itself.';
}

export const OUT_OF_REACH =
  'A server that a command leaves to a daemon or a container needs `use.app`, with `url`, `start` and `stop`.';

/** How the config names a process: `app`, `app.services.model`. */
export function keyOf(name: string, config?: ServiceConfig): string {
  return config?.webServer?.key ?? (name === 'app' ? 'app' : `app.services.${name}`);
}

/** How a sentence names it. */
export function titleOf(name: string): string {
  return name === 'app' ? 'The backend' : `The service '${name}'`;
}
