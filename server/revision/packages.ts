import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
} from 'node:fs';
import { rmSync, statSync, symlinkSync, utimesSync, writeFileSync, type Stats } from 'node:fs';
import path from 'node:path';
import { movePaths } from '../process/moved-paths.js';
import { digest } from '../system/paths.js';
import { withIdleEntry } from './cache.js';
import { placeIn, standsIn, type Copy } from './copy.js';
import { CACHES, itemsIn, walk, type Item } from './package-list.js';
import type { Project } from './project.js';

// A copy has packages of its own, as real files: tools refuse links that leave the project, and a write through any
// link, a hard one too, would change the user's files. Copying them for each revision would be slow, so a copy takes
// them over from one that is idle, and mends whatever differs from the user's. A record beside them says what that is.

/** For each path: the stamp of the original, and that of the copy when it was made. */
type PackageRecord = Record<string, [original: string, own: string]>;

/** Files that name their own place: programs' wrappers, pnpm's state, and Python's editable installs. */
const NAMES_ITS_PLACE =
  /^(bin\/|(.*\/)?\.bin\/|\.modules\.|\.pnpm-|pyvenv)[^/]*$|\.(pth|egg-link)$|\/(__editable__[^/]*\.py|direct_url\.json)$/;
const MAX_TEXT_BYTES = 1 << 20;

const recordName = (folder: string): string => `packages-${digest(folder)}.json`;
const stampOf = (stats: Stats): string => (stats.isDirectory() ? 'folder' : `${stats.size} ${stats.ctimeMs}`);

export function hasPackages({ entry }: Copy, folder: string): boolean {
  return existsSync(path.join(entry, recordName(folder)));
}

/** Makes the copy's version of one of the user's package folders equal to it. */
export async function supplyPackages(project: Project, copy: Copy, folder: string): Promise<void> {
  const [top, recordFile] = [placeIn(copy, folder), path.join(copy.entry, recordName(folder))];
  const items = await itemsIn(project, folder);
  mkdirSync(top, { recursive: true });
  if (!hasPackages(copy, folder)) takeOver(top, recordFile);
  const old = hasPackages(copy, folder) ? readRecord(recordFile).files : {};
  rmSync(recordFile, { force: true });

  const originalOf = ([file, kind, stamp]: Item): string => {
    if (kind === 'link')
      return standsIn(copy, stamp) ? path.relative(path.dirname(path.join(top, file)), placeIn(copy, stamp)) : stamp;
    return kind === 'file' && NAMES_ITS_PLACE.test(file) ? `${stamp} ${copy.dir}` : stamp;
  };
  const wanted = new Map(items.map((item) => [item[0], originalOf(item)]));
  const files: PackageRecord = Object.create(null) as PackageRecord;
  walk(top, (file, stats) => {
    const stamps = old[file];
    if (stamps && stamps[0] === wanted.get(file) && stamps[1] === stampOf(stats)) files[file] = stamps;
    else rmSync(`${top}/${file}`, { recursive: true, force: true });
  });
  for (const [file, kind] of items) {
    if (files[file]) continue;
    const [from, to] = [`${folder}/${file}`, `${top}/${file}`];
    if (kind === 'folder') mkdirSync(to);
    else if (kind === 'link') symlinkSync(wanted.get(file)!, to);
    else copyFile(from, to, NAMES_ITS_PLACE.test(file) ? copy : undefined);
    files[file] = [wanted.get(file)!, stampOf(lstatSync(to))];
  }
  writeFileSync(`${recordFile}.new`, JSON.stringify({ top: path.relative(copy.entry, top), files }));
  renameSync(`${recordFile}.new`, recordFile);
}

/** Whether the packages are still as they were supplied. If not, they are this revision's for good. */
export function staysShared(copy: Copy, folder: string): boolean {
  const recordFile = path.join(copy.entry, recordName(folder));
  const { files } = readRecord(recordFile);
  const unseen = new Set(Object.keys(files));
  let same = true;
  walk(placeIn(copy, folder), (file, stats) => {
    same &&= files[file]?.[1] === stampOf(stats) || file.includes('__pycache__');
    unseen.delete(file);
  });
  if (same && unseen.size === 0) return true;
  rmSync(recordFile);
  return false;
}

function takeOver(top: string, recordFile: string): void {
  const name = path.basename(recordFile);
  withIdleEntry(name, (entry) => {
    const theirs = path.join(entry, readRecord(path.join(entry, name)).top);
    renameSync(path.join(entry, name), recordFile);
    for (const part of existsSync(theirs) ? readdirSync(theirs) : []) {
      if (CACHES.test(part)) continue;
      rmSync(path.join(top, part), { recursive: true, force: true });
      renameSync(path.join(theirs, part), path.join(top, part));
    }
  });
}

function readRecord(file: string): { top: string; files: PackageRecord } {
  return JSON.parse(readFileSync(file, 'utf8')) as { top: string; files: PackageRecord };
}

function copyFile(from: string, to: string, moveTo?: Copy): void {
  const bytes = moveTo && statSync(from).size <= MAX_TEXT_BYTES ? readFileSync(from) : undefined;
  if (moveTo && bytes?.includes(moveTo.root) && !bytes.includes(0)) {
    const text = movePaths(bytes.toString(), { from: moveTo.root, to: moveTo.dir }, () => true)
      // The first line of a script cannot hold a path that is long or has a space, as that of a copy may.
      .replace(
        /^#!(\/.*\/python[\d.]*)\n/,
        (_, python: string) => `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''\n`,
      );
    return writeFileSync(to, text, { mode: statSync(from).mode });
  }
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  if (!from.endsWith('.py')) return;
  // Python compiles a module again unless it has the time that it had before.
  const { atime, mtime } = statSync(from);
  utimesSync(to, atime, mtime);
}
