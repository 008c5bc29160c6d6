import { HoldframeError } from '../model/errors.js';
import { poll } from '../system/poll.js';
import { isFree } from '../system/ports.js';
import { keyOf, READY_TIMEOUT_MS, STOP_TIMEOUT_MS, titleOf } from './launcher.js';
import type { Launch, Launcher, ProcessPlan } from './launcher.js';
import { accepts, whyUnready } from './ready.js';
import { Shell } from './shell.js';

/** A server whose port stays closed for this long is dead, whatever wraps it. */
const CLOSED_MS = 2000;

/** Runs `command` as a child process. */
export class CommandLauncher implements Launcher {
  private shell?: Shell;
  /** From readiness until a stop or a death. */
  private up = false;
  private listens = false;

  constructor(
    private readonly plan: ProcessPlan,
    private readonly port: number,
    private readonly onDeath: (ending: string, tail: string) => void,
  ) {}

  async start({ command, env, log, signal }: Launch): Promise<string> {
    const { name, cwd, hint } = this.plan;
    if (typeof command !== 'string' || !command.trim()) {
      throw new HoldframeError(`The function in ${keyOf(name)}.command must return a shell command, as a string.`);
    }
    await this.close();
    // Whatever listened there now would pass for the backend. One that was just killed may take a moment to let go.
    if (!(await poll(2000, () => isFree(this.port)))) {
      throw new HoldframeError(
        `${titleOf(name)} cannot start: another process listens on its port, ${this.port}. ` +
          `If ${keyOf(name)}.command hands the server to a daemon or a container, use \`url\` with \`start\` and \`stop\`.`,
      );
    }
    const shell = (this.shell = new Shell(command, { cwd, env, log }));
    const { origin, problem } = await this.awaitReady(shell, signal);
    if (!origin) {
      await this.close();
      const lines = [`${titleOf(name)} (${command}) ${problem}`, hint, shell.tail()];
      throw new HoldframeError(lines.filter(Boolean).join('\n'));
    }
    this.up = true;
    void shell.ended.then(() => this.noteDeath(shell));
    return origin;
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    const { shell } = this;
    this.up = false;
    this.shell = undefined;
    await shell?.end(signal, this.plan.config.stopTimeoutMs ?? STOP_TIMEOUT_MS);
  }

  async checkAlive(): Promise<void> {
    const { shell } = this;
    if (!shell || !this.up) return;
    // A client can see its connection drop while the dying server's port is still open.
    await poll(CLOSED_MS, () => !shell.exiting);
    // A server's port closes a moment before the npm or the shell that wraps it exits, and a watcher stays for ever.
    const serves = async (): Promise<boolean> => !this.listens || !(await isFree(this.port));
    const settled = await poll(CLOSED_MS, async () => shell.dead || (await serves()));
    if (shell.dead) await shell.ended;
    if (shell.dead || !settled) this.noteDeath(shell);
  }

  close(): Promise<void> {
    return this.stop('SIGKILL');
  }

  private noteDeath(shell: Shell): void {
    if (shell !== this.shell || !this.up) return;
    this.up = false;
    this.onDeath(shell.ending ?? 'stopped listening on its port', shell.tail());
  }

  private async awaitReady(shell: Shell, signal: AbortSignal): Promise<{ origin?: string; problem?: string }> {
    const { name, config } = this.plan;
    const { ready, readyTimeoutMs = READY_TIMEOUT_MS } = config;
    const deadline = performance.now() + readyTimeoutMs;
    let origin: string | undefined;
    let missing: string | undefined;
    const whatIsMissing = async (): Promise<string | undefined> => {
      if (ready instanceof RegExp && shell.output().search(ready) < 0) return `its output does not match ${ready}`;
      // A service that announces itself may be a worker with no port at all.
      const portless = ready instanceof RegExp && name !== 'app';
      origin ??= await poll(portless ? 250 : 0, () => this.listeningAt());
      if (!origin) return portless ? undefined : `nothing listens on port ${this.port}, which it was given as $PORT`;
      if (typeof ready !== 'string') return undefined;
      return whyUnready(origin, ready, { timeoutMs: deadline - performance.now() });
    };
    await poll(readyTimeoutMs, async () => shell.dead || signal.aborted || !(missing = await whatIsMissing()));

    if (shell.dead) {
      await shell.ended;
      const advice = shell.succeeded ? ` ${keyOf(name)}.command must keep running in the foreground.` : '';
      return { problem: `${shell.ending} before it was ready.${advice}` };
    }
    if (signal.aborted) return { problem: 'was still starting when the test ended.' };
    if (missing) {
      const remedy = `Check ${keyOf(name)}.ready, or raise ${keyOf(name)}.readyTimeoutMs.`;
      return { problem: `was not ready after ${readyTimeoutMs} ms: ${missing}. ${remedy}` };
    }
    this.listens = origin !== undefined;
    return { origin: origin ?? `http://localhost:${this.port}` };
  }

  private async listeningAt(): Promise<string | undefined> {
    for (const origin of [`http://127.0.0.1:${this.port}`, `http://[::1]:${this.port}`]) {
      if (await accepts(origin)) return origin;
    }
    return undefined;
  }
}
