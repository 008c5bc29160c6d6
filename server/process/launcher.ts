import type { Env, ServiceConfig } from './config.js';
import type { Log } from './log.js';

export const READY_TIMEOUT_MS = 30_000;
export const STOP_TIMEOUT_MS = 5000;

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
  /** The folder of the working tree whose place the revision takes. */
  movedFrom?: string;
  /** What to add when it fails to start. */
  hint?: string;
  /** Why it may not be quite the revision. */
  warning?: string;
}

/** What a launcher is given for one start. */
export interface Launch {
  /** `command`, or `start`. */
  command?: string;
  env: Env;
  log: Log;
  /** Aborted when the test is over. */
  signal: AbortSignal;
}

/** One way to bring a server up and down: as a child process, or at an address of its own. */
export interface Launcher {
  /** Resolves, once it is ready, to the origin at which it listens. */
  start(launch: Launch): Promise<string>;
  stop(signal: NodeJS.Signals): Promise<void>;
  /** Reports a death that has not been noticed yet. */
  checkAlive(): Promise<void>;
  /** Leaves the machine as it was before the first start. */
  close(): Promise<void>;
}

/** How the config names a process: `app`, `app.services.model`. */
export function keyOf(name: string): string {
  return name === 'app' ? 'app' : `app.services.${name}`;
}

/** How a sentence names it. */
export function titleOf(name: string): string {
  return name === 'app' ? 'The backend' : `The service '${name}'`;
}
