import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../errors.js';
import { exclusively } from './lock.js';
import { digest, scratchDir } from './paths.js';

const KEEP_MS = 24 * 3600_000;

/** What the workers of one run have worked out, on disk because Playwright replaces a worker after every failure. */
export class RunMemory {
  readonly dir: string;

  constructor(runId: string) {
    this.dir = scratchDir('runs', digest(runId));
  }

  /** Only the first to ask does the work. The others get its result, or its HoldframeError. */
  async once<T>(key: unknown, work: () => Promise<T>): Promise<T> {
    const file = path.join(this.dir, `${digest(key)}.json`);
    if (!existsSync(file)) await exclusively(file, () => this.record(file, work));
    const { value, error } = JSON.parse(readFileSync(file, 'utf8')) as { value: T; error?: string };
    if (error !== undefined) throw new HoldframeError(error);
    return value;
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

let parent: string | undefined;

/** Tells the parent process from any other, even from an earlier one with the same id. */
export function parentId(): string {
  const { ppid } = process;
  parent ??= existsSync(`/proc/${ppid}/stat`)
    ? readFileSync(`/proc/${ppid}/stat`, 'utf8').split(') ').at(-1)!.split(' ')[19]
    : execFileSync('ps', ['-o', 'lstart=', '-p', String(ppid)], { encoding: 'utf8' });
  return `${ppid} ${parent}`;
}
