import { scrub } from '../door.js';

/** Whether `path` is plainly relative: no root, drive, backslash or `..`, so the same on every system. */
export function isPlainPath(path: string): boolean {
  return !/[\\:\0]/.test(path) && path.split('/').every((part) => !['', '.', '..'].includes(part));
}

/** Any text as a short piece of a file name that has no secret, and is safe on every system and in a URL. */
export function slug(text: string): string {
  const plain = scrub(text).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (plain.match(/[a-z\d]+/g) ?? []).join('-').slice(0, 48).replace(/-$/, '');
}
