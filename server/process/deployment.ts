import { isDeepStrictEqual } from 'node:util';
import { HoldframeError } from '../model/errors.js';
import { poll } from '../system/poll.js';
import {
  keyOf,
  READY_TIMEOUT_MS,
  titleOf,
  type Launch,
  type Launcher,
  type OnDeath,
  type Started,
} from './launcher.js';
import { accepts, whyUnready } from './ready.js';
import { runToEnd, Shell } from './shell.js';
import { atExit } from './watchdog.js';

/** What has no `start` should be up already, so a wrong address is reported soon. */
const RUNNING_TIMEOUT_MS = 5000;
const STOP_COMMAND_TIMEOUT_MS = 30_000;

/** Something with an address of its own, which `start` and `stop` may bring up and down. */
export class DeploymentLauncher implements Launcher {
  private launch?: Launch;
  /** A restart may change the variables or the revision, and what was running must come back as it was. */
  private first?: Launch;
  /** It was running before the test, so it is left running. */
  private borrowed = false;
  private stopped = false;
  private starter?: Shell;
  private forgetStop?: () => void;

  constructor(
    private readonly origin: string,
    private readonly options: { ignoreHTTPSErrors?: boolean; onDeath: OnDeath },
  ) {}

  async start(launch: Launch): Promise<Started> {
    const { config, cwd, revised } = launch.plan;
    const first = !this.launch;
    this.first ??= launch;
    this.launch = launch;
    if (first && config.start && (await accepts(this.origin))) {
      // What is running was not started from this revision, and must not pass for it.
      if (revised) await this.stop('SIGKILL');
      else this.borrowed = true;
    }
    if (config.start && config.stop && !(first && this.borrowed)) {
      this.starter = new Shell(config.start, { cwd, env: launch.env, log: launch.log });
      if (this.borrowed) this.starter.disown();
      else this.forgetStop = atExit({ run: config.stop, cwd, env: launch.env });
    }
    this.stopped = false;
    await this.awaitReady(launch.signal);
    const { starter } = this;
    // A `start` that stays in the foreground is the server, and its failure is the server's.
    void starter?.ended.then(() => {
      if (this.stopped || starter !== this.starter || starter.succeeded) return;
      this.options.onDeath(starter.ending ?? 'ended', starter.tail());
    });
    return { origin: this.origin };
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    if (!this.launch?.plan.config.stop) return;
    const { name, config, cwd } = this.launch.plan;
    const { stopTimeoutMs: timeoutMs = STOP_COMMAND_TIMEOUT_MS } = config;
    const key = `${keyOf(name)}.stop`;
    const env = { ...this.launch.env, HOLDFRAME_SIGNAL: signal };
    this.stopped = true;
    try {
      await runToEnd(config.stop!, { cwd, env, log: this.launch.log, key, timeoutMs });
      if (await poll(timeoutMs, async () => !(await accepts(this.origin)) || this.unready(timeoutMs))) return;
      throw new HoldframeError(
        `${key} (${config.stop}) ran, but ${this.origin} still answers after ${timeoutMs} ms. Make it stop the server. ` +
          `If a proxy answers in the server's place, set ${keyOf(name)}.ready to a path that then fails.`,
      );
    } finally {
      this.forgetStop?.();
      await this.starter?.end();
      this.starter = undefined;
    }
  }

  async checkAlive(): Promise<void> {
    if (!this.launch || this.stopped || (await accepts(this.origin))) return;
    this.options.onDeath('no longer accepts connections', this.launch.log.tail());
  }

  async close(): Promise<void> {
    if (!this.launch) return;
    try {
      const changed = !isDeepStrictEqual([this.launch.env, this.launch.plan], [this.first!.env, this.first!.plan]);
      if (this.borrowed && changed && !this.stopped) await this.stop('SIGKILL');
      if (this.borrowed && this.stopped) await this.start({ ...this.first!, signal: new AbortController().signal });
      if (!this.borrowed && !this.stopped) await this.stop('SIGKILL');
    } finally {
      this.starter?.closeInput();
      this.starter = this.launch = this.first = undefined;
      this.borrowed = false;
    }
  }

  private async awaitReady(signal: AbortSignal): Promise<void> {
    const { starter } = this;
    const { name, config, hint } = this.launch!.plan;
    const { ready, readyTimeoutMs = config.start ? READY_TIMEOUT_MS : RUNNING_TIMEOUT_MS } = config;
    const deadline = performance.now() + readyTimeoutMs;
    const failed = (): boolean => starter?.ending !== undefined && !starter.succeeded;
    const whatIsMissing = async (): Promise<string | undefined> => {
      if (ready instanceof RegExp && starter && starter.output().search(ready) < 0) {
        return `the output of \`start\` does not match ${ready}`;
      }
      if (!(await accepts(this.origin))) return 'it accepts no connection';
      return this.unready(deadline - performance.now());
    };
    let missing: string | undefined;
    await poll(readyTimeoutMs, async () => failed() || signal.aborted || !(missing = await whatIsMissing()));
    if (!missing && !failed()) return;

    const key = keyOf(name);
    const problem = failed()
      ? `${key}.start (${config.start}) ${starter?.ending}.`
      : `${titleOf(name)} at ${this.origin} was not ready after ${readyTimeoutMs} ms: ${missing}. ` +
        `Check that it runs there, or raise ${key}.readyTimeoutMs.`;
    throw new HoldframeError([problem, hint, starter?.tail()].filter(Boolean).join('\n'));
  }

  private async unready(timeoutMs: number): Promise<string | undefined> {
    const { ready } = this.launch!.plan.config;
    if (typeof ready !== 'string') return undefined;
    return (await whyUnready(this.origin, ready, { timeoutMs, ignoreHTTPSErrors: this.options.ignoreHTTPSErrors }))
      ?.why;
  }
}
