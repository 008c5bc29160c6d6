import { readdirSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isWithin } from '../../server/system/paths.js';

/** Whether `path` is plainly relative: no root, drive, backslash or `..`, so the same on every system. */
export function isPlainPath(path: string): boolean {
  return !/[\\:\0]/.test(path) && path.split('/').every((part) => !['', '.', '..'].includes(part));
}

/** Whether the existing `path` is `dir` or inside it, once links are followed. */
export function liesInside(dir: string, path: string): boolean {
  return isWithin(realpathSync(dir), realpathSync(path));
}

/** Everything in a folder but its folders, as relative paths. Links are listed, not followed. */
export function filesIn(dir: string, prefix = ''): string[] {
  return readdirSync(join(dir, prefix), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(prefix, entry.name);
    return entry.isDirectory() ? filesIn(dir, path) : [path];
  });
}

/** Any text as a short piece of a file name that is safe on every system and in a URL. */
export function slug(text: string): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return words.join('-').slice(0, 48).replace(/-$/, '');
}
