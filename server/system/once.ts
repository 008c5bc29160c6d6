import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../model/errors.js';
import { exclusively } from './lock.js';
import { processInfo, readProc } from './processes.js';
import { digest, scratchDir } from './paths.js';

const KEEP_MS = 24 * 3600_000;

/** What the workers of one run have worked out, on disk because Playwright replaces a worker after every failure. */
export class RunMemory {
  private made?: string;

  constructor(private readonly runId: string) {}

  get dir(): string {
    return (this.made ??= scratchDir('runs', digest(this.runId)));
  }

  /** Only the first to ask does the work. The others get its result, or its HoldframeError. */
  async once<T>(key: unknown, work: () => Promise<T>): Promise<T> {
    const file = path.join(this.dir, `${digest(key)}.json`);
    if (!existsSync(file)) await exclusively(file, () => this.record(file, work));
    const { value, error } = JSON.parse(readFileSync(file, 'utf8')) as { value: T; error?: string };
    if (error !== undefined) throw new HoldframeError(error);
    return value;
  }

  has(key: unknown): boolean {
    return existsSync(path.join(this.dir, `${digest(key)}.json`));
  }

  private async record(file: string, work: () => Promise<unknown>): Promise<void> {
    if (existsSync(file)) return;
    if (readdirSync(this.dir).length === 0) forgetOldRuns();
    const result = await work().then(
      (value) => ({ value }),
      (error: unknown) => {
        if (error instanceof HoldframeError) return { error: error.message };
        throw error;
      },
    );
    writeFileSync(`${file}.new`, JSON.stringify(result));
    renameSync(`${file}.new`, file);
  }
}

function forgetOldRuns(): void {
  const root = scratchDir('runs');
  for (const name of readdirSync(root)) {
    const dir = path.join(root, name);
    const changedAt = statSync(dir, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changedAt > KEEP_MS) rmSync(dir, { recursive: true, force: true });
  }
}

let ownRun: string | undefined;

/**
 * Names a run of plain Playwright by its main process, told from an earlier one with the same id by its start. In UI
 * and watch mode that process makes many runs, with edits between them, so there each worker is a run.
 */
export function plainRunId(): string {
  if (ownRun) return ownRun;
  const { ppid } = process;
  const command =
    readProc(`${ppid}/cmdline`).replaceAll('\0', ' ') ||
    execFileSync('ps', ['-ww', '-o', 'command=', '-p', String(ppid)], { encoding: 'utf8' });
  const reruns = process.env.PWTEST_WATCH || / (--ui|test-server)\b/.test(command);
  return (ownRun = reruns ? randomUUID() : `${ppid} ${processInfo(ppid)?.start}`);
}
