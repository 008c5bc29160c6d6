import { lstatSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import path from 'node:path';
import { isPackages } from './outputs.js';

/** Each path in a folder, with a stamp that changes when it is written to. Installed packages are not looked into. */
export type Manifest = [file: string, stamp: string][];

export function manifestOf(root: string): Manifest {
  const manifest: Manifest = [];
  const pending = readdirSync(root);
  for (const file of pending) {
    const absolute = path.join(root, file);
    const stats = lstatSync(absolute);
    if (stats.isDirectory()) {
      manifest.push([file, 'folder']);
      if (!isPackages(absolute)) for (const name of readdirSync(absolute)) pending.push(path.join(file, name));
    } else {
      manifest.push([file, stats.isSymbolicLink() ? readlinkSync(absolute) : `${stats.size} ${stats.mtimeMs}`]);
    }
  }
  return manifest;
}

/** Removes what was added since the manifest. Returns false where that is not enough: a file was changed or removed. */
export function restore(root: string, manifest: Manifest): boolean {
  const added = new Map(manifestOf(root));
  for (const [file, stamp] of manifest) {
    if (added.get(file) !== stamp) return false;
    added.delete(file);
  }
  for (const file of added.keys()) rmSync(path.join(root, file), { recursive: true, force: true });
  return true;
}
