import { createHash } from 'node:crypto';
import { accessSync, constants, lstatSync, mkdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { HoldframeError } from '../model/errors.js';

/** The folder of holdframe's own package.json. */
export const PACKAGE_ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/(\/dist)?\/$/, '');

/** A folder for what matters only while runs are going on. */
export function scratchDir(...parts: string[]): string {
  const uid = process.getuid?.();
  const root = made(path.join(tmpdir(), `holdframe-${uid}`));
  if (uid !== undefined && lstatSync(root).uid !== uid) {
    throw new HoldframeError(`${root} belongs to another user. Remove it, or set TMPDIR to a folder of your own.`);
  }
  return made(path.join(root, ...parts));
}

/** Where copies of revisions are kept. Not the temp folder, whose cleaners remove single files from a copy. */
export function cacheDir(): string {
  const { HOLDFRAME_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  if (HOLDFRAME_CACHE_DIR) return made(path.resolve(HOLDFRAME_CACHE_DIR, 'revisions'));
  try {
    const dir = made(path.join(XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'holdframe', 'revisions'));
    accessSync(dir, constants.W_OK);
    return dir;
  } catch {
    return scratchDir('revisions'); // Containers often have no writable home.
  }
}

function made(dir: string): string {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  return dir;
}

/** A short file name that stands for some JSON. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);
}

/** Whether `file` is `dir` or lies in it. */
export function isWithin(dir: string, file: string): boolean {
  return path.relative(dir, file).split(path.sep)[0] !== '..';
}

/** `dir`, then each folder above it. */
export function upFrom(dir: string): string[] {
  const parent = path.dirname(dir);
  return parent === dir ? [dir] : [dir, ...upFrom(parent)];
}

/** Whether `path` is plainly relative: no root, drive, backslash or `..`, so the same on every system. */
export function isPlainPath(path: string): boolean {
  return !/[\\:\0]/.test(path) && path.split('/').every((part) => !['', '.', '..'].includes(part));
}
