import { HoldframeError, messageOf } from '../model/errors.js';
import type { Listeners } from '../proxy/listeners.js';
import { laneOf, type Timeline, type TimelineEvent } from '../model/timeline.js';
import type { AppContext, Env } from './config.js';
import { within } from '../system/within.js';
import { CommandLauncher } from './command.js';
import { DeploymentLauncher } from './deployment.js';
import { keyOf, READY_TIMEOUT_MS, titleOf, type Launcher, type ProcessPlan } from './launcher.js';
import { RunFolder } from './run-folder.js';
import { strayPath } from './working-tree-paths.js';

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
}

/** The app or one of its services: its state on disk, its output, and whether it is up. */
export class Service {
  private readonly folder = new RunFolder();
  readonly stateDir = this.folder.stateDir;
  /** The direct address, past the gateway. */
  url: string;
  /** Why it may not be quite the revision. */
  warning?: string;
  private readonly context: AppContext;
  private readonly launcher: Launcher;
  private readonly log = this.folder.log;
  private observer?: Observer;
  private up = false;
  private seeded = false;
  private logStart = 0;
  private downSpan?: TimelineEvent;
  /** A death between two tests, kept for the next. */
  private death?: Error;
  private ending = new AbortController();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly plan: ProcessPlan,
    private readonly surroundings: Surroundings,
  ) {
    this.folder.wipe();
    this.context = { ...surroundings.context, stateDir: this.stateDir };
    const { port } = this.context;
    const { url } = plan.config;
    const onDeath = this.onDeath.bind(this);
    this.url = url ?? `http://127.0.0.1:${port}`;
    this.launcher = url
      ? new DeploymentLauncher(plan, new URL(url).origin, {
          ignoreHTTPSErrors: surroundings.ignoreHTTPSErrors,
          onDeath,
        })
      : new CommandLauncher(plan, port, onDeath);
  }

  /** Makes it ready for a test. */
  async begin(observer: Observer): Promise<void> {
    this.observer = observer;
    this.ending = new AbortController();
    this.downSpan = undefined;
    if (this.death) throw this.death;
    if (!this.seeded) {
      this.logStart = this.log.size;
      await this.seed();
    }
    if (!this.up) await this.bringUp();
  }

  /** Ends a test's use of it, and reports a death at the last moment. */
  async detach(): Promise<void> {
    this.ending.abort();
    await this.queue;
    if (this.up) await this.launcher.checkAlive();
    this.observer = undefined;
  }

  /** The next test gets a new process and an empty state directory. */
  async reset(): Promise<void> {
    this.up = this.seeded = false;
    this.death = undefined;
    await this.launcher.close();
    this.surroundings.listeners.dropPool(this.plan.name);
    this.folder.wipe();
  }

  async close(): Promise<void> {
    await this.launcher.close().finally(() => this.folder.remove());
  }

  get restartable(): boolean {
    return !this.plan.config.url || Boolean(this.plan.config.stop);
  }

  logs(): string {
    return this.log.read(this.logStart);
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

  restart(signal: NodeJS.Signals, wipe: boolean): Promise<void> {
    return this.inTurn(async () => {
      await this.bringDown(signal, `restart (${signal}${wipe ? ', wiped' : ''})`);
      if (wipe) this.folder.wipe();
      await this.bringUp();
    });
  }

  /** Calls that overlap run one after the other. */
  private inTurn(action: () => Promise<void>): Promise<void> {
    const { name } = this.plan;
    const { signal } = this.ending;
    const done = this.queue.then(() => {
      if (signal.aborted) throw new HoldframeError('The test is over. Await each call to `backend`.');
      if (this.restartable) return action();
      throw new HoldframeError(
        `${titleOf(name)} is already running at a \`url\`, so it cannot be stopped or started. ` +
          `Give ${keyOf(name)} \`start\` and \`stop\` commands, or use gateway.cut().`,
      );
    });
    this.queue = done.catch(() => {}); // The caller gets the error.
    return done;
  }

  private async bringUp(): Promise<void> {
    const { name, config } = this.plan;
    const { listeners, ignoreHTTPSErrors } = this.surroundings;
    const command =
      typeof config.command === 'function' ? config.command(this.context) : (config.command ?? config.start);
    const env = this.env();
    this.warning = strayPath(this.plan, command, env) ?? this.plan.warning;
    const origin = await this.launcher.start({ command, env, log: this.log, signal: this.ending.signal });
    this.url = config.url ?? origin;
    this.up = true;
    listeners.forward(name, { url: origin, deployment: config.url !== undefined, ignoreHTTPSErrors });
    if (this.downSpan) this.downSpan.endMs = this.observer?.timeline.now();
    this.downSpan = undefined;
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
    const error = new HoldframeError(`${titleOf(name)} died unasked: it ${ending}.\n${tail}`);
    this.up = false;
    if (!this.observer) this.death = error;
    this.observer?.timeline.add({ lane: laneOf(name), kind: 'exit', label: ending, failed: true });
    this.observer?.onDeath(error);
  }

  private env(): Env {
    const { config, env: ofRevision } = this.plan;
    const own = typeof config.env === 'function' ? config.env(this.context) : (config.env ?? {});
    const { port, stateDir } = this.context;
    const { pointsUrl } = this.surroundings;
    return { PORT: String(port), HOLDFRAME_STATE_DIR: stateDir, HOLDFRAME_POINTS: pointsUrl, ...own, ...ofRevision };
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
