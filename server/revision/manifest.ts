import { lstatSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import path from 'node:path';
import { CACHES } from './package-list.js';

/** Each path in a folder, with a stamp that changes when it is written to. */
export type Manifest = [file: string, stamp: string][];

/** The `shared` package folders have records of their own, and caches may stay. */
export function manifestOf(root: string, shared: string[]): Manifest {
  const manifest: Manifest = [];
  const pending = readdirSync(root);
  for (const file of pending) {
    const absolute = path.join(root, file);
    const isCache = path.basename(path.dirname(file)) === 'node_modules' && CACHES.test(path.basename(file));
    // `git status` alone rewrites the index.
    if (isCache || file.endsWith('/.git/index') || /site-packages.*__pycache__$/.test(file)) continue;
    const stats = lstatSync(absolute);
    if (stats.isDirectory()) {
      manifest.push([file, 'folder']);
      if (!shared.includes(absolute)) for (const name of readdirSync(absolute)) pending.push(path.join(file, name));
    } else {
      manifest.push([file, stats.isSymbolicLink() ? readlinkSync(absolute) : `${stats.size} ${stats.mtimeMs}`]);
    }
  }
  return manifest;
}

/** Removes what was added since the manifest. Returns false where that is not enough: a file was changed or removed. */
export function restore(root: string, shared: string[], manifest: Manifest): boolean {
  const added = new Map(manifestOf(root, shared));
  for (const [file, stamp] of manifest) {
    if (added.get(file) !== stamp) return false;
    added.delete(file);
  }
  for (const file of added.keys()) rmSync(path.join(root, file), { recursive: true, force: true });
  return true;
}
