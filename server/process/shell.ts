import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../model/errors.js';
import type { Env } from './config.js';
import { upFrom } from '../system/paths.js';
import { allPids, endFamily, FAMILY_ENV, hasExiting, isZombie, type ProcessTree } from './process-tree.js';
import type { Log } from './log.js';
import { atExit } from './watchdog.js';

export interface ShellOptions {
  cwd: string;
  /** Over this process's own. An undefined value unsets. */
  env: Env;
  log: Log;
}

/** A shell command in a process group of its own, which does not outlive this process. */
export class Shell {
  /** How it ended, as the end of a sentence: `exited with code 1`. */
  ending?: string;
  succeeded = false;
  readonly ended: Promise<void>;
  /** Lets it outlive this process. */
  readonly disown: () => void;
  readonly closeInput: () => void;
  private readonly family: ProcessTree;
  private readonly log: Log;
  private readonly logStart: number;

  constructor(command: string, { cwd, env, log }: ShellOptions) {
    this.log = log;
    this.logStart = log.size;
    this.family = { mark: randomUUID(), strangers: new Set(allPids()) };
    // The watchdog learns the mark first, in case this process is killed before it can tell it the group.
    const forgetMark = atExit({ kill: this.family });
    const child = spawn(command, {
      shell: true,
      detached: true,
      cwd,
      env: { ...inheritedEnv(cwd), ...env, [FAMILY_ENV]: this.family.mark } as NodeJS.ProcessEnv,
      // Input stays open, since some dev servers take its end as the order to quit.
      stdio: ['pipe', log.fd, log.fd],
    });
    this.family.group = child.pid;
    const forget = atExit({ kill: this.family });
    forgetMark();
    this.disown = () => {
      forget();
      child.unref();
    };
    this.closeInput = () => void child.stdin?.destroy();
    this.ended = new Promise((resolve) => {
      child.once('error', (error) => {
        this.ending = `could not be started (${error.message})`;
        resolve();
      });
      child.once('exit', (code, signal) => {
        this.ending = signal ? `was killed by ${signal}` : `exited with code ${code}`;
        this.succeeded = code === 0;
        resolve();
      });
    });
  }

  /** True from the moment of its death, even before Node has reported that. */
  get dead(): boolean {
    return this.ending !== undefined || this.family.group === undefined || isZombie(this.family.group);
  }

  /** It, or something that it started, is in the middle of its exit. */
  get exiting(): boolean {
    return hasExiting(this.family);
  }

  output(): string {
    return this.log.read(this.logStart);
  }

  tail(): string {
    return this.log.tail(this.logStart);
  }

  /** Resolves to whether it ended in time. */
  endsWithin(timeoutMs: number): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, timeoutMs, false);
      void this.ended.then(() => {
        clearTimeout(timer);
        resolve(true);
      });
    });
  }

  /** Ends it and all that it started. */
  async end(signal?: NodeJS.Signals, graceMs?: number): Promise<void> {
    await endFamily(this.family, signal, graceMs);
    await this.endsWithin(5000);
    this.disown();
  }
}

/** Runs a command to its end. `key` and `timeoutKey` name the command and its bound in the config. */
export async function runToEnd(
  command: string,
  options: ShellOptions & { key: string; timeoutMs: number; timeoutKey: string },
): Promise<void> {
  const shell = new Shell(command, options);
  shell.closeInput();
  const inTime = await shell.endsWithin(options.timeoutMs);
  await shell.end();
  if (inTime && shell.succeeded) return;
  const what = inTime
    ? `${shell.ending}.`
    : `did not finish in ${options.timeoutMs} ms. If it needs longer, raise ${options.timeoutKey}.`;
  throw new HoldframeError(`${options.key} (${command}) ${what}\n${shell.tail()}`);
}

function inheritedEnv(cwd: string): Env {
  const bins = upFrom(cwd).map((dir) => path.join(dir, 'node_modules', '.bin'));
  return {
    PYTHONUNBUFFERED: '1',
    ...process.env,
    PATH: [...bins.filter((bin) => existsSync(bin)), process.env.PATH].join(path.delimiter),
    PWD: cwd,
    // Playwright sets these for its workers.
    FORCE_COLOR: undefined,
    DEBUG_COLORS: undefined,
  };
}
