/** What `command`, `env` and `seed` are told. `url` and `services.NAME` are gateway addresses. */
export interface AppContext {
  port: number;
  /** This process's own public address. */
  url: string;
  stateDir: string;
  /** The public address of each service, and of the app as `app`. */
  services: Record<string, string>;
}

/** Environment variables. An undefined value unsets one. */
export type Env = Record<string, string | number | undefined>;

/** A process to start, or an address where something is already running. */
export interface ProcessConfig {
  /** A shell command. It gets `PORT` and `HOLDFRAME_STATE_DIR`. */
  command?: string | ((context: AppContext) => string);
  /** Instead of `command`: something already running, http or https. */
  url?: string;
  /** With `url` and `stop`: the command that brings it up. */
  start?: string;
  /** With `url` and `start`: the command that takes it down. */
  stop?: string;
  /** Default: the config's folder. For a revision, the same place inside that revision. */
  cwd?: string;
  /** Runs once per revision directory, outside the test's time. */
  setup?: string;
  setupTimeoutMs?: number;
  /** A path to poll, or a RegExp on the output. Default: the port accepts. */
  ready?: string | RegExp;
  readyTimeoutMs?: number;
  /** How long it may take to stop. After that, a process that was sent SIGTERM is killed. */
  stopTimeoutMs?: number;
  env?: Env | ((context: AppContext) => Env);
  /** Fills the fresh state directory before the first start. */
  seed?: (context: AppContext) => void | Promise<void>;
  /** `'test'` (default): a fresh process and state for each test. `'worker'`: for slow starters. */
  scope?: 'test' | 'worker';
  /** A fixed public port, for sign-in callbacks. Default: a free one. */
  gatewayPort?: number;
  /** @internal Set by holdframe on what it takes from Playwright's `webServer`. */
  webServer?: WebServerDetails;
}

export type Stream = 'stdout' | 'stderr';

/** @internal */
export interface WebServerDetails {
  /** How the config names it: `webServer[1]`. Or `baseURL`, or `--start`. */
  key: string;
  /** Its place in the order of starting. */
  order: number;
  /** The origin of its `url` or `port`. */
  address?: string;
  /** The origin at which the page asks for it. */
  origin?: string;
  /** False where `origin` has another port than `address`. */
  servesOrigin: boolean;
  /** Apart from the config's `env`, because it often copies `process.env`, which differs from worker to worker. */
  env: Env;
  /** Output that shows it to be ready. */
  wait?: Partial<Record<Stream, RegExp>>;
  /** The output to show in the terminal, and the name to put before it. */
  shown?: Stream[];
  name?: string;
  /** The app's: the path of `baseURL`. */
  firstPage?: string;
  /** It was running already, and `reuseExistingServer` allows that. */
  reused?: boolean;
  endSignal?: 'SIGINT' | 'SIGTERM';
  ignoreHTTPSErrors?: boolean;
  /** A further worker may have a server of its own, if that follows PORT. */
  parallel?: boolean;
  /** This is such a server. */
  onOwnPort?: boolean;
}

export interface ServiceConfig extends ProcessConfig {
  /** `'working-tree'` runs it from today's files on both sides. Default: `'revision'`. */
  source?: 'revision' | 'working-tree';
}

export interface AppConfig extends ProcessConfig {
  /** Named processes or URLs, each behind its own gateway port. */
  services?: Record<string, ServiceConfig>;
}

/** A string is a directory if it starts with `.` or is absolute, and otherwise a git ref. */
export type Revision = string | { ref?: string; dir?: string; patch?: string | string[]; env?: Env; url?: string };

export interface Revisions {
  before?: Revision;
  /** Default: the working tree with its uncommitted changes. */
  after?: Revision;
  /** Patches for any side that lacks them, such as a new `pausePoint` line. */
  instrument?: string[];
  /**
   * For a revision that asks for other packages than the working tree has. `'revision'` (default): they are installed from
   * its lock file. `'working-tree'`: it runs with today's, and the report warns.
   */
  packages?: 'revision' | 'working-tree';
}

export type Side = 'before' | 'after';

/** How the evidence names a revision. */
export interface RevisionInfo {
  label: string;
  commit?: string;
  /** It is a working tree whose tracked files differ from `commit`. */
  modified?: boolean;
}
