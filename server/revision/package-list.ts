import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync, type Stats } from 'node:fs';
import path from 'node:path';
import { digest, isWithin, PACKAGE_ROOT, upFrom } from '../system/paths.js';
import type { Project } from './project.js';

/** What tools keep at the top of node_modules. It is made from one revision's code, and stays with that revision. */
export const CACHES = /^\.(cache|tmp|git|astro|nitro|vite.*|federation|mf)$/;

/** One thing in a package folder: a folder, a file with a stamp that changes with it, or a link with its absolute target. */
export type Item = [file: string, kind: 'folder' | 'file' | 'link', stamp: string];

/** Calls `visit` on all under `top` but its caches, parents first. It may remove what it visits. */
export function walk(top: string, visit: (file: string, stats: Stats) => void): void {
  const pending = existsSync(top) ? readdirSync(top).filter((name) => !CACHES.test(name)) : [];
  for (const file of pending) {
    const stats = lstatSync(`${top}/${file}`, { throwIfNoEntry: false });
    if (!stats) continue;
    visit(file, stats);
    if (!stats.isDirectory() || !existsSync(`${top}/${file}`)) continue;
    for (const name of readdirSync(`${top}/${file}`)) pending.push(`${file}/${name}`);
  }
}

/** What one of the user's package folders holds. It is read once a run. */
export function itemsIn({ memory }: Project, folder: string): Promise<Item[]> {
  return memory.once(['packages', folder], async () => {
    const top = realpathSync(folder);
    const items: Item[] = [];
    walk(top, (file, stats) => {
      if (stats.isDirectory()) items.push([file, 'folder', '']);
      if (stats.isFile()) items.push([file, 'file', `${stats.size} ${stats.mtimeMs} ${stats.mode} ${stats.ino}`]);
      if (!stats.isSymbolicLink()) return;
      const target = path.resolve(top, file, '..', readlinkSync(path.join(top, file)));
      items.push([file, 'link', isWithin(top, target) ? path.join(folder, path.relative(top, target)) : target]);
    });
    return items;
  });
}

/**
 * All the package folders that a copy of `root` needs: those in it, those that Node finds above it, and the source
 * folders elsewhere that packages link to. `key` changes when anything in them does.
 */
export async function packageFolders(
  project: Project,
  root: string,
  inside: string[],
): Promise<{ folders: string[]; key: string }> {
  const above = (dir: string): string[] =>
    upFrom(dir)
      .slice(1)
      .map((parent) => path.join(parent, 'node_modules'))
      .filter(existsSync);
  const folders = new Set([...inside, ...above(root)]);
  const keys: string[] = [];
  for (const folder of folders) {
    const items = await itemsIn(project, folder);
    // Python writes these whenever it runs.
    keys.push(digest([folder, items.filter(([file]) => !file.includes('__pycache__'))]));
    for (const [, kind, target] of items) {
      if (kind !== 'link' || [root, ...folders].some((known) => isWithin(known, target) || isWithin(target, known)))
        continue;
      if (isSourceFolder(target)) for (const more of [target, ...above(target)]) folders.add(more);
    }
  }
  return { folders: [...folders], key: digest(keys) };
}

/** A package in another store finds its dependencies beside it there, so it stays a link, and so does holdframe. */
function isSourceFolder(target: string): boolean {
  if (!statSync(target, { throwIfNoEntry: false })?.isDirectory()) return false;
  const dir = realpathSync(target);
  return !dir.split(path.sep).includes('node_modules') && !isWithin(PACKAGE_ROOT, dir);
}
