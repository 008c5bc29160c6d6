import path from 'node:path';
import { isWithin, upFrom } from '../system/paths.js';

/** The folder of a cache entry that holds the copy. */
export const FILES = 'files';

/** A private copy of a revision, with its packages. They lie to each other as their originals do. */
export interface Copy {
  /** Its folder in the cache. */
  entry: string;
  /** The top of the user's repository. */
  root: string;
  /** What stands for `root`. It has the same name, from which tools such as Docker Compose take theirs. */
  dir: string;
  /** The user's package folders. */
  folders: string[];
}

export function copyAt(entry: string, root: string, folders: string[]): Copy {
  const base = upFrom(path.dirname(root)).find((dir) => folders.every((folder) => isWithin(dir, folder)))!;
  return { entry, root, folders, dir: path.join(entry, FILES, path.relative(base, root)) };
}

/** Whether the copy has a place for one of the user's files. */
export function standsIn({ root, folders }: Copy, file: string): boolean {
  return isWithin(root, file) || folders.some((folder) => isWithin(folder, file));
}

export function placeIn({ root, dir }: Copy, file: string): string {
  return path.join(dir, path.relative(root, file));
}
