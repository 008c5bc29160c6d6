import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { poll } from './poll.js';
import { processInfo } from './processes.js';
import { digest, scratchDir } from './paths.js';

// Locks between processes. A claim is a file named after its key and its owner, so that of a killed owner is seen to
// be dead at once. Whoever files a claim and then finds no other has the lock: two cannot both find none.

export type Release = () => void;

let serial = 0;
const ownStart = startOf(process.pid);

/** Files a claim that excludes nobody by itself. */
export function claim(key: string): Release {
  const file = path.join(scratchDir('locks'), `${digest(key)}.${process.pid}.${serial++}.${ownStart}`);
  writeFileSync(file, '');
  return () => rmSync(file, { force: true });
}

export function liveClaims(key: string): number {
  const dir = scratchDir('locks');
  const wanted = digest(key);
  let count = 0;
  for (const name of readdirSync(dir)) {
    const [claimed, pid, , start] = name.split('.');
    if (
      !isRunning(Number(pid)) ||
      (claimed === wanted && (Number(pid) === process.pid ? ownStart : startOf(Number(pid))) !== Number(start))
    )
      rmSync(path.join(dir, name), { force: true });
    else if (claimed === wanted) count++;
  }
  return count;
}

export function tryLock(key: string): Release | undefined {
  const release = claim(key);
  if (liveClaims(key) === 1) return release;
  release();
  return undefined;
}

/** Waits for the lock. Returns undefined at the time-out. */
export function lock(key: string, timeoutMs: number): Promise<Release | undefined> {
  // The random pause keeps two waiters from backing off in step for ever.
  return poll(timeoutMs, () => tryLock(key) ?? sleep(Math.random() * 10, undefined));
}

/** Does `work` under the lock. The wait has no bound of its own, because the work of whoever has the lock does. */
export async function exclusively<T>(key: string, work: () => Promise<T>): Promise<T> {
  const release = await lock(key, Infinity);
  try {
    return await work();
  } finally {
    release?.();
  }
}

/** Tells an owner from a later process with its id. */
function startOf(pid: number): number | undefined {
  const info = processInfo(pid);
  return info?.dead ? undefined : info?.start;
}

/** Whether a process of this user has that id. */
function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
