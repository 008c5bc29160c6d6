import { existsSync, mkdirSync, readdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { claim, exclusively, liveClaims, tryLock } from '../lock.js';
import { cacheDir } from '../paths.js';

const KEEP_COUNT = 60;
const KEEP_MS = 7 * 24 * 3600_000;
/** Written last, and again at each use. A folder without it is the remains of a failure. */
const READY = 'ready';

const leased = new Set<string>();

/** The folder for a key. No other run prunes it while this process lives. */
export function leaseEntry(key: string): string {
  const entry = path.join(realpathSync(cacheDir()), key);
  if (!leased.has(entry)) claim(`use ${entry}`);
  leased.add(entry);
  return entry;
}

/** Has `fill` fill the folder from nothing, unless an earlier run did. */
export async function fillEntry(entry: string, fill: () => Promise<void>): Promise<void> {
  await exclusively(entry, async () => {
    const ready = path.join(entry, READY);
    if (!existsSync(ready)) {
      await prune();
      await rm(entry, { recursive: true, force: true });
      mkdirSync(entry);
      await fill();
    }
    writeFileSync(ready, new Date().toISOString());
  });
}

async function prune(): Promise<void> {
  const root = realpathSync(cacheDir());
  const timeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  const entries = readdirSync(root)
    .filter((name) => /^[0-9a-f]{20}$/.test(name))
    .map((name) => path.join(root, name))
    .map((entry) => ({ entry, usedAt: timeOf(path.join(entry, READY)) ?? timeOf(entry) ?? 0 }))
    .sort((a, b) => b.usedAt - a.usedAt);
  for (const [rank, { entry, usedAt }] of entries.entries()) {
    const idleMs = Date.now() - usedAt;
    // A run may come back to a copy in a new worker, so none is removed within an hour of its use.
    if (idleMs < (rank < KEEP_COUNT ? KEEP_MS : 3600_000)) continue;
    const release = tryLock(entry);
    if (!release) continue;
    if (liveClaims(`use ${entry}`) === 0) {
      await rm(path.join(entry, READY), { force: true });
      // What a container left there may belong to another user. That is no reason to fail a test.
      await rm(entry, { recursive: true, force: true }).catch(() => {});
    }
    release();
  }
}
