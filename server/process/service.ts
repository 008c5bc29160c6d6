import { HoldframeError, messageOf } from '../model/errors.js';
import { laneOf, type Timeline, type TimelineEvent } from '../model/timeline.js';
import type { Listeners } from '../proxy/listeners.js';
import { claim, type Release } from '../system/lock.js';
import { within } from '../system/within.js';
import { CommandLauncher } from './command.js';
import type { AppContext, Env, Revision } from './config.js';
import { DeploymentLauncher } from './deployment.js';
import { envFilesIn, inheritedEnv } from './environment.js';
import { KeptLauncher } from './kept.js';
import {
  FOLDER_LOCKED,
  keyOf,
  notOurs,
  OUT_OF_REACH,
  READY_TIMEOUT_MS,
  startedByOthers,
  titleOf,
  type Launcher,
  type ProcessPlan,
  type Started,
} from './launcher.js';
import { moveEnv, movePaths, unmovedPath } from './moved-paths.js';
import { RunFolder } from './run-folder.js';

/** In the message of a process's death, by which a run's reasons are told apart. */
export const DIED = 'died unasked';

/** The test that a service is running for. */
export interface Observer {
  timeline: Timeline;
  onDeath(error: Error): void;
}

export interface Surroundings {
  listeners: Listeners;
  context: Omit<AppContext, 'stateDir'>;
  pointsUrl: string;
  ignoreHTTPSErrors?: boolean;
  /** Set if the keeper runs it. */
  keptDir?: string;
}

/** What a restart changes, until the end of the test. */
export interface Deploy {
  env?: Env;
  revision?: Revision;
  /** For the timeline. */
  label?: string;
}

/** The app or one of its services: its state on disk, its output, and whether it is up. */
export class Service {
  readonly stateDir: string;
  /** Every variable that it was given or may have read from a file. */
  readonly seenEnv: Env[] = [];
  /** Of those, the ones that `env`, the revision and restarts gave it. */
  readonly chosenEnv: Env[] = [];
  /** The direct address, past the gateway. */
  url: string;
  /** Why it may not be quite the revision. */
  warnings: string[] = [];
  private readonly context: AppContext;
  private readonly launcher: Launcher;
  private readonly folder: RunFolder;
  private deployed?: { plan: ProcessPlan; env: Env };
  private readonly leases = new Map<string, Release>();
  private observer?: Observer;
  private up = false;
  private outOfReach = false;
  private seeded = false;
  private logStart = 0;
  private downSpan?: TimelineEvent;
  /** A death between two tests, kept for the next. */
  private death?: Error;
  private ending = new AbortController();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    public plan: ProcessPlan,
    private readonly surroundings: Surroundings,
  ) {
    const { context, keptDir, ignoreHTTPSErrors } = surroundings;
    this.folder = new RunFolder(keptDir);
    this.stateDir = this.folder.stateDir;
    this.context = { ...context, stateDir: this.stateDir };
    const { url, webServer } = plan.config;
    const onDeath = this.onDeath.bind(this);
    this.url = url ?? `http://127.0.0.1:${context.port}`;
    if (url && webServer) this.launcher = startedByOthers(url);
    else if (url) this.launcher = new DeploymentLauncher(new URL(url).origin, { ignoreHTTPSErrors, onDeath });
    else this.launcher = keptDir ? new KeptLauncher(keptDir, onDeath) : new CommandLauncher(context.port, onDeath);
  }

  /** Makes it ready for a test. */
  async begin(observer: Observer): Promise<void> {
    this.observer = observer;
    this.ending = new AbortController();
    this.downSpan = undefined;
    if (this.death) throw this.death;
    if (!this.seeded) {
      this.logStart = this.folder.log.size;
      await this.seed();
    }
    if (!this.up) await this.bringUp(true);
  }

  /** Ends a test's use of it, and reports a death at the last moment. */
  async detach(): Promise<void> {
    this.ending.abort();
    await this.queue;
    if (this.up) await this.launcher.checkAlive();
    this.observer = undefined;
  }

  /** The next test gets the side's own revision and, unless the scope is the worker, a new process and no state. */
  async reset(): Promise<void> {
    const { keptDir, listeners } = this.surroundings;
    const lasting = this.plan.config.scope === 'worker';
    if (lasting && !keptDir && !this.deployed) return;
    this.up = false;
    this.death = this.deployed = undefined;
    this.seenEnv.length = this.chosenEnv.length = 0;
    if (keptDir && !lasting) await this.launcher.stop('SIGKILL');
    await this.launcher.close();
    listeners.dropPool(this.plan.name);
    if (lasting) return;
    this.seeded = false;
    this.folder.wipe();
  }

  async close(): Promise<void> {
    await this.launcher.close().finally(() => {
      this.folder.remove();
      for (const release of this.leases.values()) release();
    });
  }

  get restartable(): boolean {
    return this.plan.config.url ? Boolean(this.plan.config.stop) : !this.outOfReach;
  }

  logs(): string {
    return this.folder.log.read(this.logStart);
  }

  start(): Promise<void> {
    return this.inTurn(async () => {
      if (this.up) throw new HoldframeError(`${titleOf(this.plan.name)} is already running. Use backend.restart().`);
      await this.bringUp();
    });
  }

  stop(signal: NodeJS.Signals): Promise<void> {
    return this.inTurn(() => this.bringDown(signal, `stop (${signal})`));
  }

  restart(signal: NodeJS.Signals, wipe: boolean, { env, revision, label }: Deploy = {}): Promise<void> {
    return this.inTurn(async () => {
      // The old one goes on serving while the new one is built, as in a real deploy.
      const plan = revision === undefined ? (this.deployed?.plan ?? this.plan) : await this.plan.at!(revision);
      await this.bringDown(signal, `restart (${[signal, wipe && 'wiped', label].filter(Boolean).join(', ')})`);
      if (env ?? revision) this.deployed = { plan, env: { ...this.deployed?.env, ...env } };
      if (wipe) this.folder.wipe();
      await this.bringUp();
    });
  }

  /** Calls that overlap run one after the other. */
  private inTurn(action: () => Promise<void>): Promise<void> {
    const { name, config } = this.plan;
    const { signal } = this.ending;
    const done = this.queue.then(() => {
      if (signal.aborted) throw new HoldframeError('The test is over. Await each call to `backend`.');
      if (this.restartable) return action();
      if (this.outOfReach) throw new HoldframeError(`${titleOf(name)} cannot be stopped or started. ${OUT_OF_REACH}`);
      if (config.webServer)
        throw new HoldframeError(`${titleOf(name)} cannot be stopped or started: ${notOurs(config)}`);
      throw new HoldframeError(
        `${titleOf(name)} is already running at a \`url\`, so it cannot be stopped or started. ` +
          `Give ${keyOf(name)} \`start\` and \`stop\` commands, or use gateway.cut().`,
      );
    });
    this.queue = done.catch(() => {}); // The caller gets the error.
    return done;
  }

  private async bringUp(first = false): Promise<void> {
    const holder = this.deployed ?? this;
    const {
      origin,
      variables,
      outOfReach = false,
    } = await this.launch(holder.plan, first).catch(async (error: unknown) => {
      if (!holder.plan.spare || !FOLDER_LOCKED.test(messageOf(error))) throw error;
      return this.launch((holder.plan = await holder.plan.spare()), first);
    });
    // As under Playwright, the next server, `globalSetup` and the specs all get them.
    Object.assign(process.env, variables);
    this.outOfReach = outOfReach;
    const { name, config } = this.plan;
    const { webServer } = config;
    const { listeners } = this.surroundings;
    this.url = config.url ?? origin;
    this.up = true;
    listeners.forward(name, {
      url: webServer?.servesOrigin === false ? (webServer.origin ?? origin) : origin,
      origin: webServer?.origin,
      deployment: config.url !== undefined,
      ignoreHTTPSErrors: this.surroundings.ignoreHTTPSErrors,
    });
    if (this.downSpan) this.downSpan.endMs = this.observer?.timeline.now();
    this.downSpan = undefined;
  }

  private async launch(plan: ProcessPlan, first: boolean): Promise<Started> {
    const { config, move, lease } = plan;
    const { context } = this;
    const { pointsUrl, keptDir } = this.surroundings;
    if (lease && !this.leases.has(lease)) this.leases.set(lease, claim(lease));
    const command = movePaths(
      typeof config.command === 'function' ? config.command(context) : (config.command ?? config.start),
      move,
    );
    const ownEnv = moveEnv((typeof config.env === 'function' ? config.env(context) : config.env) ?? {}, move);
    const chosenEnv = { ...ownEnv, ...plan.env, ...this.deployed?.env };
    const env = {
      ...inheritedEnv(plan),
      ...moveEnv(config.webServer?.env ?? {}, move),
      // A `webServer` on its fixed port knows that port, and may start other servers that would all take PORT.
      ...(!keptDir && { PORT: String(context.port) }),
      HOLDFRAME_STATE_DIR: this.stateDir,
      HOLDFRAME_POINTS: pointsUrl,
      ...chosenEnv,
    };
    this.seenEnv.push(env, ...envFilesIn(plan.cwd));
    this.chosenEnv.push(chosenEnv);
    this.warnings = [plan.warnings ?? [], unmovedPath(plan, command, ownEnv) ?? []].flat();
    return this.launcher.start({
      plan,
      command,
      env,
      chosenEnv,
      first,
      log: this.folder.log,
      signal: this.ending.signal,
    });
  }

  private async bringDown(signal: NodeJS.Signals, label: string): Promise<void> {
    if (!this.up) return;
    // A stop must not cover up a crash that came just before it.
    await this.launcher.checkAlive();
    this.up = false;
    this.downSpan = this.observer?.timeline.add({ lane: laneOf(this.plan.name), kind: 'down', label });
    await this.launcher.stop(signal);
    this.surroundings.listeners.dropPool(this.plan.name);
  }

  private onDeath(ending: string, tail: string): void {
    const { name } = this.plan;
    const error = new HoldframeError(`${titleOf(name)} ${DIED}: it ${ending}.\n${tail}`);
    this.up = false;
    if (!this.observer) this.death = error;
    this.observer?.timeline.add({ lane: laneOf(name), kind: 'exit', label: ending, failed: true });
    this.observer?.onDeath(error);
  }

  private async seed(): Promise<void> {
    const { seed, readyTimeoutMs = READY_TIMEOUT_MS } = this.plan.config;
    const key = keyOf(this.plan.name);
    try {
      this.seeded = Boolean(await within(readyTimeoutMs, Promise.resolve(seed?.(this.context))));
      if (this.seeded) return;
      throw new Error(`it did not finish in ${readyTimeoutMs} ms. If it needs longer, raise ${key}.readyTimeoutMs.`);
    } catch (cause) {
      throw new HoldframeError(`${key}.seed failed: ${messageOf(cause)}`, { cause });
    }
  }
}
