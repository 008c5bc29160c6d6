import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { HoldframeError } from '../model/errors.js';
import type { Env, Stream } from './config.js';
import { within } from '../system/within.js';
import { processInfo } from '../system/processes.js';
import { endTree, membersOf, TREE_ENV, type ProcessTree } from './process-tree.js';
import type { Log } from './log.js';
import { atExit, publishChores } from './watchdog.js';

export interface ShellOptions {
  cwd: string;
  /** All of its variables. */
  env: Env;
  log: Log;
  /** With this, its output comes to the log through pipes, which alone tell the two streams apart. */
  onOutput?: (text: string, stream: Stream) => void;
}

/** For the last output, where a child of the command keeps its pipes open. */
const DRAIN_MS = 100;

/** A shell command in a process group of its own, which does not outlive this process. */
export class Shell {
  /** How it ended, as the end of a sentence: `exited with code 1`. */
  ending?: string;
  succeeded = false;
  readonly ended: Promise<void>;
  /** Lets it outlive this process. */
  readonly disown: () => void;
  readonly closeInput: () => void;
  private readonly tree: ProcessTree;
  private readonly log: Log;
  private readonly logStart: number;

  constructor(command: string, { cwd, env, log, onOutput }: ShellOptions) {
    this.log = log;
    this.logStart = log.size;
    this.tree = { id: randomUUID(), starts: {} };
    // The watchdog learns the id first, in case this process is killed before it can tell it the group.
    const forget = atExit({ kill: this.tree });
    const child = spawn(command, {
      shell: true,
      detached: true,
      cwd,
      env: { ...env, [TREE_ENV]: this.tree.id } as NodeJS.ProcessEnv,
      // Input stays open, since some dev servers take its end as the order to quit.
      stdio: onOutput ? 'pipe' : ['pipe', log.fd, log.fd],
    });
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (text: string) => {
        writeSync(log.fd, text);
        onOutput!(text, stream);
      });
    }
    this.tree.group = child.pid;
    if (child.pid) this.tree.starts[child.pid] = processInfo(child.pid)?.start ?? 0;
    publishChores();
    this.disown = () => {
      forget();
      child.unref();
      for (const pipe of [child.stdout, child.stderr]) pipe?.destroy();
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
        // From now on the group's id could pass to a stranger, so what is left in the group is noted while that is sure.
        if (membersOf(this.tree, !processInfo(child.pid!)).length > 0) publishChores();
        if (onOutput) void within(DRAIN_MS, once(child, 'close')).then(() => resolve());
        else resolve();
      });
    });
  }

  /** True from the moment of its death, even before Node has reported that. */
  get dead(): boolean {
    return this.ending !== undefined || this.tree.group === undefined || Boolean(processInfo(this.tree.group)?.dead);
  }

  /** It, or something that it started, is in the middle of its exit. */
  get exiting(): boolean {
    return membersOf(this.tree).some(({ exiting }) => exiting);
  }

  pids(): number[] {
    return membersOf(this.tree)
      .filter(({ dead }) => !dead)
      .map(({ pid }) => pid);
  }

  output(): string {
    return this.log.read(this.logStart);
  }

  tail(): string {
    return this.log.tail(this.logStart);
  }

  /** Ends it and all that it started. */
  async end(signal?: NodeJS.Signals, graceMs?: number): Promise<void> {
    await endTree(this.tree, signal, graceMs);
    await within(5000, this.ended);
    this.disown();
  }
}

/** Runs a command to its end. `key` names it in the config. */
export async function runToEnd(
  command: string,
  options: ShellOptions & { key: string; timeoutMs: number },
): Promise<void> {
  const shell = new Shell(command, options);
  shell.closeInput();
  const inTime = await within(options.timeoutMs, shell.ended);
  await shell.end();
  if (inTime && shell.succeeded) return;
  const what = inTime
    ? `${shell.ending}.`
    : `did not finish in ${options.timeoutMs} ms. If it needs longer, raise ${options.key}TimeoutMs.`;
  throw new HoldframeError(`${options.key} (${command}) ${what}\n${shell.tail()}`);
}
