import { constants, cpSync, existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isEnvFile } from '../process/environment.js';
import { movePaths } from '../process/moved-paths.js';
import { PACKAGE_ROOT } from '../system/paths.js';
import { placeIn, standsIn, type Copy } from './copy.js';
import type { Extras } from './extras.js';
import type { Project } from './project.js';
import { Stage } from './stage.js';

/** Writes a git tree into a copy, with the ignored files that go along. Nothing in it leads back to the user's files. */
export async function checkOut(project: Project, copy: Copy, tree: string, extras: Extras): Promise<void> {
  const { root, dir, entry } = copy;
  mkdirSync(dir, { recursive: true });
  // These keep their times, so that a build sees the revision's files as newer.
  const options = { mode: constants.COPYFILE_FICLONE, preserveTimestamps: true, verbatimSymlinks: true };
  const ignored = extras.files.filter((file) => existsSync(path.join(root, file)));
  for (const file of ignored) cpSync(path.join(root, file), path.join(dir, file), options);
  const stage = await Stage.open(root, project);
  await stage.load(tree);
  await stage.git([
    '-c',
    'core.autocrlf=false',
    '-c',
    'core.eol=lf',
    'checkout-index',
    '--all',
    '--force',
    `--prefix=${dir}/`,
  ]);
  for (const file of extras.converted) matchLineEndings(path.join(root, file), path.join(dir, file));

  const files = new Set([...ignored, ...(await stage.list())]);
  for (const file of files) if (lstatSync(path.join(dir, file)).isSymbolicLink()) relink(copy, file);
  for (const file of [...files].filter(isEnvFile).map((name) => path.join(dir, name))) {
    const text = lstatSync(file).isFile() ? readFileSync(file, 'utf8') : '';
    if (text.includes(root)) writeFileSync(file, movePaths(text, { from: root, to: dir }));
  }
  // For a `pausePoint` that is added to a revision which does not depend on holdframe.
  for (const file of ['package.json', 'dist/server/point.js', 'dist/server/point.d.ts']) {
    cpSync(path.join(PACKAGE_ROOT, file), path.join(entry, 'node_modules/holdframe', file));
  }
}

/** Git's settings say how a fresh checkout would end its lines. The other side has them as they are on disk. */
function matchLineEndings(onDisk: string, copied: string): void {
  if (![onDisk, copied].every((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile())) return;
  const today = readFileSync(onDisk, 'latin1');
  const own = readFileSync(copied, 'latin1').replaceAll('\r\n', '\n');
  const same = own === today.replaceAll('\r\n', '\n');
  writeFileSync(copied, same ? today : today.includes('\r\n') ? own.replaceAll('\n', '\r\n') : own, 'latin1');
}

/** A link to the user's tree leads to the copy. One that leaves the tree still finds its target, which is copied if it is a file. */
function relink(copy: Copy, file: string): void {
  const link = path.join(copy.dir, file);
  const target = path.resolve(copy.root, file, '..', readlinkSync(link));
  const inside = standsIn(copy, target);
  if (inside && !path.isAbsolute(readlinkSync(link))) return;
  rmSync(link);
  if (!inside && statSync(target, { throwIfNoEntry: false })?.isFile()) cpSync(target, link, { dereference: true });
  else symlinkSync(inside ? placeIn(copy, target) : target, link);
}
