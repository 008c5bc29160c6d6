import { scrub } from '../door.js';

/** Any text as a short piece of a file name that has no secret, and is safe on every system and in a URL. */
export function slug(text: string): string {
  const plain = scrub(text).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (plain.match(/[a-z\d]+/g) ?? []).join('-').slice(0, 48).replace(/-$/, '');
}
