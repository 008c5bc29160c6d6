import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, statSync } from 'node:fs';
import { utimesSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { claim, liveClaims, tryLock, type Release } from '../system/lock.js';
import { cacheDir, digest } from '../system/paths.js';
import { FILES } from './copy.js';
import { manifestOf, restore, type Manifest } from './manifest.js';

const KEEP_COUNT = 60;
/** Of the copies whose `setup` installed or changed packages, which are large. */
const KEEP_LARGE_COUNT = 10;
const KEEP_MS = 7 * 24 * 3600_000;
/** It is written last, so a folder without it is the remains of a failure. Its time is that of the last use. */
const READY = 'ready';
const LARGE = 'large';

/** What filling an entry left in it. */
export interface Contents {
  /** The package folders in it that may pass from copy to copy. */
  shared: string[];
  /** It has others too. */
  large: boolean;
}

const leases: Release[] = [];

export function entryOf(key: string): string {
  return path.join(realpathSync(cacheDir()), key);
}

/** The lock that a process claims while it runs in an entry. Nobody else then prunes, restores or takes from it. */
export function leaseOf(entry: string): string {
  return `use ${entry}`;
}

/** Call it under the entry's lock. It lasts until `endLeases`. */
export function lease(entry: string, runId: string): void {
  leases.push(claim(leaseOf(entry)), claim(`${leaseOf(entry)} in ${runId}`));
}

export function endLeases(): void {
  for (const release of leases.splice(0)) release();
}

export function isInOtherRun(entry: string, runId: string): boolean {
  return liveClaims(leaseOf(entry)) > liveClaims(`${leaseOf(entry)} in ${runId}`);
}

/**
 * Has `fill` fill the folder from nothing, unless an earlier run did. What the app then wrote there is undone: with a
 * database or an edited file left from last time, the copy would no longer be the revision.
 */
export async function fillEntry(
  entry: string,
  untouched: boolean,
  fill: () => Promise<Contents>,
): Promise<{ shared: string[]; fresh: boolean }> {
  const [ready, files] = [path.join(entry, READY), path.join(entry, FILES)];
  try {
    const { shared, manifest } = JSON.parse(readFileSync(ready, 'utf8')) as Contents & { manifest: Manifest };
    utimesSync(ready, new Date(), new Date());
    if (untouched || restore(files, shared, manifest)) return { shared, fresh: false };
  } catch {
    // It is new or damaged.
  }
  await prune();
  // Under another name, what was there can still hand over its packages.
  const former = entryOf(digest(randomUUID()));
  if (existsSync(entry)) renameSync(entry, former);
  mkdirSync(entry);
  const { shared, large } = await fill().finally(() => removeIfIdle(former));
  if (large) writeFileSync(path.join(entry, LARGE), '');
  writeFileSync(ready, JSON.stringify({ shared, manifest: manifestOf(files, shared) }));
  return { shared, fresh: true };
}

/** Calls `use` on the entry that has this file and has been idle longest, if there is one. */
export function withIdleEntry(file: string, use: (entry: string) => void): void {
  for (const { entry } of entries().reverse()) {
    const release = existsSync(path.join(entry, file)) && lockIfIdle(entry);
    if (!release) continue;
    try {
      if (existsSync(path.join(entry, file))) return use(entry);
    } finally {
      release();
    }
  }
}

function lockIfIdle(entry: string): Release | undefined {
  const release = tryLock(entry);
  if (liveClaims(leaseOf(entry)) === 0) return release;
  release?.();
  return undefined;
}

/** The latest used first. */
function entries(): { entry: string; usedAt: number }[] {
  const timeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  return readdirSync(cacheDir())
    .filter((name) => /^[0-9a-f]{20}$/.test(name))
    .map(entryOf)
    .map((entry) => ({ entry, usedAt: timeOf(path.join(entry, READY)) ?? timeOf(entry) ?? 0 }))
    .sort((a, b) => b.usedAt - a.usedAt);
}

async function prune(): Promise<void> {
  let large = 0;
  for (const [rank, { entry, usedAt }] of entries().entries()) {
    const tooMany = rank >= KEEP_COUNT || (existsSync(path.join(entry, LARGE)) && ++large > KEEP_LARGE_COUNT);
    // A run may come back to a copy in a new worker, so none is removed within an hour of its use.
    if (Date.now() - usedAt >= (tooMany ? 3600_000 : KEEP_MS)) await removeIfIdle(entry);
  }
}

async function removeIfIdle(entry: string): Promise<void> {
  const release = lockIfIdle(entry);
  if (!release) return;
  await rm(path.join(entry, READY), { force: true });
  // What a container left there may belong to another user. That is no reason to fail a test.
  await rm(entry, { recursive: true, force: true }).catch(() => {});
  release();
}
