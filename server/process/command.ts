import { existsSync } from 'node:fs';
import { HoldframeError } from '../model/errors.js';
import { poll } from '../system/poll.js';
import { isFree } from '../system/ports.js';
import type { WebServerDetails } from './config.js';
import {
  FOLDER_LOCKED,
  keyOf,
  OUT_OF_REACH,
  READY_TIMEOUT_MS,
  titleOf,
  type Launch,
  type Launcher,
  type OnDeath,
  type ProcessPlan,
  type Started,
} from './launcher.js';
import { accepts, whyUnavailable, whyUnready } from './ready.js';
import { printHere, ServerOutput } from './server-output.js';
import { Shell } from './shell.js';
import { warmUp } from './warm.js';

/** A server whose port stays closed for this long is dead, whatever wraps it. */
const CLOSED_MS = 2000;

/** Runs `command` as a child process. A `webServer` with no address has port 0. */
export class CommandLauncher implements Launcher {
  private shell?: Shell;
  private webServer?: WebServerDetails;
  private graceMs = 0;
  /** From readiness until a stop or a death. */
  private up = false;
  private listens = false;

  constructor(
    private readonly port: number,
    private readonly onDeath: OnDeath,
    private readonly print = printHere,
  ) {}

  get outOfReach(): boolean {
    return this.listens && Boolean(this.shell?.succeeded) && this.shell!.pids().length === 0;
  }

  async start({ plan, command, env, log, first, signal }: Launch): Promise<Started> {
    const { name, config, cwd, hint } = plan;
    if (typeof command !== 'string' || !command.trim()) {
      throw new HoldframeError(`The function in ${keyOf(name)}.command must return a shell command, as a string.`);
    }
    await this.close();
    // Whatever listened there now would pass for the backend. One that was just killed may take a moment to let go.
    if (this.port && !(await poll(2000, () => isFree(this.port)))) throw portTaken(plan, this.port);
    this.graceMs = config.stopTimeoutMs ?? 5000;
    const webServer = (this.webServer = config.webServer);
    const output = webServer && new ServerOutput(webServer, this.print);
    const shell = (this.shell = new Shell(command, {
      cwd,
      env,
      log,
      onOutput: output?.wanted ? output.take : undefined,
    }));
    const problem = await this.awaitReady(plan, shell, signal, output);
    if (problem) {
      await this.stop('SIGKILL');
      throw new HoldframeError(
        [`${titleOf(name)} (${command}) ${problem}`, hint, shell.tail()].filter(Boolean).join('\n'),
      );
    }
    const origin = await this.listeningAt(plan);
    if (first && webServer && origin) await warmUp(origin, webServer, `${command}\n${shell.output()}`, signal);
    [this.up, this.listens] = [true, origin !== undefined];
    void shell.ended.then(() => this.noteExit(shell));
    return { origin: origin ?? `http://localhost:${this.port}`, variables: output?.variables };
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    const { shell } = this;
    this.up = false;
    this.shell = undefined;
    await shell?.end(signal, this.graceMs);
  }

  async checkAlive(): Promise<void> {
    const { shell } = this;
    if (!shell || !this.up) return;
    // A client can see its connection drop while the dying server's port is still open.
    await poll(CLOSED_MS, () => !shell.exiting);
    // A server's port closes a moment before the npm or the shell that wraps it exits, and a watcher stays for ever.
    const settled = await poll(CLOSED_MS, async () => shell.dead || !this.listens || !(await isFree(this.port)));
    if (shell.dead) await shell.ended.then(() => this.noteExit(shell));
    else if (!settled) this.noteDeath(shell);
  }

  close(): Promise<void> {
    return this.stop(this.webServer?.endSignal ?? 'SIGKILL');
  }

  /** The command of a `webServer` may end well, and leave its server running. With no address, it may be a mere job. */
  private async noteExit(shell: Shell): Promise<void> {
    if (!this.webServer || !shell.succeeded) return this.noteDeath(shell);
    if (this.listens && (await isFree(this.port))) this.noteDeath(shell, 'stopped listening on its port');
  }

  private noteDeath(shell: Shell, ending = shell.ending ?? 'stopped listening on its port'): void {
    if (shell !== this.shell || !this.up) return;
    this.up = false;
    this.onDeath(ending, shell.tail());
  }

  /** Resolves to what went wrong, if anything did. */
  private async awaitReady(
    plan: ProcessPlan,
    shell: Shell,
    signal: AbortSignal,
    output?: ServerOutput,
  ): Promise<string | undefined> {
    const { name, config } = plan;
    const { ready, readyTimeoutMs = READY_TIMEOUT_MS, webServer } = config;
    const deadline = performance.now() + readyTimeoutMs;
    const says = (pattern: RegExp): boolean => shell.output().search(pattern) >= 0;
    // A service that announces itself may be a worker with no port at all.
    const portless = ready instanceof RegExp && name !== 'app';
    let origin: string | undefined;
    const whatIsMissing = async (): Promise<string | undefined> => {
      if (ready instanceof RegExp && !says(ready)) return `its output does not match ${ready}`;
      if (output?.variables) return undefined;
      if (!this.port) return output?.patterns[0] && `its output does not match ${output.patterns.join(' or ')}`;
      origin ??= await poll(portless ? 250 : 0, () => this.listeningAt(plan));
      const given = webServer ? '' : ', which it was given as $PORT';
      if (!origin) return portless ? undefined : `nothing listens on port ${this.port}${given}`;
      const options = {
        timeoutMs: deadline - performance.now(),
        ignoreHTTPSErrors: webServer?.ignoreHTTPSErrors,
        signal,
      };
      if (typeof ready !== 'string') {
        // Next.js opens its port before it looks at its lock, and answers only after.
        const unsure = name === 'app' && existsSync(`${plan.cwd}/.next/dev/lock`);
        const unready = unsure ? await whyUnready(origin, '/_next/static/ready', options) : undefined;
        return unready?.status ? undefined : unready?.why;
      }
      const unready = await (webServer ? whyUnavailable : whyUnready)(origin, ready, options);
      // Nobody has said that there is a page at `baseURL` itself.
      return webServer?.key === '--start' && unready?.status === 404 ? undefined : unready?.why;
    };
    let missing: string | undefined;
    await poll(
      readyTimeoutMs,
      async () => shell.dead || signal.aborted || says(FOLDER_LOCKED) || !(missing = await whatIsMissing()),
    );

    const key = keyOf(name, config);
    if (says(FOLDER_LOCKED)) return `found its folder in use: "${FOLDER_LOCKED.exec(shell.output())![0]}".`;
    if (shell.dead) {
      await shell.ended;
      if (webServer && shell.succeeded && !(await whatIsMissing())) return undefined;
      return `${shell.ending} before it was ready.${shell.succeeded ? ` ${webServer ? 'It' : `${key}.command`} must keep running in the foreground.` : ''}`;
    }
    if (signal.aborted) return 'was still starting when the test ended.';
    if (key === '--start') return missing && `was not ready: ${missing}. --start must serve the app at baseURL.`;
    const remedy = webServer
      ? `Check ${key}.url, or raise ${key}.timeout.`
      : `Check ${key}.ready, or raise ${key}.readyTimeoutMs.`;
    return missing && `was not ready after ${readyTimeoutMs} ms: ${missing}. ${remedy}`;
  }

  private async listeningAt({ config }: ProcessPlan): Promise<string | undefined> {
    const { protocol, hostname } = new URL(config.webServer?.address ?? 'http://127.0.0.1');
    const at = (host: string): string => `${protocol}//${host}:${this.port}`;
    for (const host of this.port ? new Set([hostname, '127.0.0.1', '[::1]']) : []) {
      if (!(await accepts(at(host)))) continue;
      // It may have opened its port since its own name was tried, and its certificate is for that name.
      return at(host === hostname || (await accepts(at(hostname))) ? hostname : host);
    }
    return undefined;
  }
}

function portTaken({ name, config }: ProcessPlan, port: number): HoldframeError {
  const problem = config.webServer
    ? `Port ${port} is taken, and ${config.webServer.key} needs it. Stop the server that listens there, which could ` +
      'have any code. Only a search of the working tree honours `reuseExistingServer`.'
    : `${titleOf(name)} cannot start: another process listens on its port, ${port}.`;
  return new HoldframeError(`${problem} ${OUT_OF_REACH}`);
}
