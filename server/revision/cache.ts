import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { claim, exclusively, liveClaims, tryLock } from '../system/lock.js';
import { cacheDir } from '../system/paths.js';
import { manifestOf, restore, type Manifest } from './manifest.js';

/** The folder of an entry that holds the copy. */
export const FILES = 'files';

const KEEP_COUNT = 60;
const KEEP_MS = 7 * 24 * 3600_000;
/** The manifest. It is written last, so a folder without it is the remains of a failure. Its time is that of the last use. */
const READY = 'ready';

const leased = new Set<string>();

/** The folder for a key. No other run prunes or restores it while this process lives. */
export async function leaseEntry(key: string, runId: string): Promise<string> {
  const entry = path.join(realpathSync(cacheDir()), key);
  if (leased.has(entry)) return entry;
  await exclusively(entry, async () => {
    claim(`use ${entry}`);
    claim(`use ${entry} in ${runId}`);
  });
  leased.add(entry);
  return entry;
}

/**
 * Has `fill` fill the folder from nothing, unless an earlier run did. What the app then wrote there is undone: with a
 * database or an edited file left from last time, the copy would no longer be the revision.
 */
export async function fillEntry(entry: string, runId: string, fill: () => Promise<void>): Promise<void> {
  await exclusively(entry, async () => {
    const [ready, files] = [path.join(entry, READY), path.join(entry, FILES)];
    const inOtherRun = liveClaims(`use ${entry}`) > liveClaims(`use ${entry} in ${runId}`);
    if (existsSync(ready) && (inOtherRun || isRestored(files, ready))) return utimesSync(ready, new Date(), new Date());
    await prune();
    await rm(ready, { force: true });
    await rm(entry, { recursive: true, force: true });
    mkdirSync(entry);
    await fill();
    writeFileSync(ready, JSON.stringify(manifestOf(files)));
  });
}

function isRestored(files: string, ready: string): boolean {
  try {
    return restore(files, JSON.parse(readFileSync(ready, 'utf8')) as Manifest);
  } catch {
    return false; // Damaged, so it is made again.
  }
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
