import { readdirSync } from 'node:fs';

const patchesIn = (folder: string) =>
  readdirSync(new URL(`../../demo/${folder}`, import.meta.url)).map((file) => file.replace(/\.patch$/, ''));

export const DEFECTS = patchesIn('defects');
/** Each is named for the guard that it fails. */
export const OVERFIXES = patchesIn('overfixes');
