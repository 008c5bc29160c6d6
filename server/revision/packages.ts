import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { isWithin, PACKAGE_ROOT, upFrom } from '../system/paths.js';
import { real, type Source } from './project.js';
import { cloneVenv } from './venv.js';

/** Whether a `setup` brings its own packages, and would only trip over lent ones. */
export function installsPackages(setup: string): boolean {
  return /\b(npm|pnpm|yarn|bun)\b[^;&|]*\s(ci|i|install|add)(\s|[;&|)]|$)|\byarn(\s+--\S+)*\s*([;&|)]|$)/.test(setup);
}

/** Lends a copy those of the working tree's package folders that it lacks. */
export function lendPackages(root: string, copy: string, folders: string[]): void {
  for (const folder of folders) {
    const [from, to] = [path.join(root, folder), path.join(copy, folder)];
    if (!existsSync(path.dirname(to)) || exists(to)) continue;
    if (path.basename(folder) !== 'node_modules') cloneVenv(root, copy, folder);
    else linkEach(from, to, (source) => targetOf(source, root, copy));
  }
}

/** A warning, if the revision asks for other packages than those that it was lent. */
export function otherPackages({ root, info }: Source, copy: string, cwd: string): string | undefined {
  const folders = upFrom(cwd).filter((dir) => isWithin(copy, dir));
  const changed = folders
    .map((dir) => path.relative(copy, path.join(dir, 'package.json')))
    .find((file) => {
      const [then, now] = [copy, root].map((top) => dependenciesIn(path.join(top, file)));
      return Object.entries(then!).some(([name, version]) => name !== 'holdframe' && now![name] !== version);
    });
  if (!changed) return undefined;
  return (
    `The revision ${info.label} has other dependencies in ${changed}, but ran with the working tree's packages. ` +
    "To give it its own, install them in `setup`: 'npm ci'."
  );
}

function dependenciesIn(file: string): Record<string, string> {
  try {
    return { ...(JSON.parse(readFileSync(file, 'utf8')) as { dependencies?: Record<string, string> }).dependencies };
  } catch {
    return {}; // There is none, or the app will complain of it itself.
  }
}

/** Puts above a copy what Node finds above the working tree, and holdframe itself for a new `pausePoint`. */
export function lendFromAbove(root: string, above: string): void {
  const to = path.join(above, 'node_modules');
  for (const dir of upFrom(root).slice(1)) {
    const from = path.join(dir, 'node_modules');
    if (existsSync(from)) linkEach(from, to, (source) => source);
  }
  mkdirSync(to, { recursive: true });
  if (!exists(path.join(to, 'holdframe'))) symlinkSync(PACKAGE_ROOT, path.join(to, 'holdframe'));
}

/**
 * One link for each package, never one for the folder: `npm ci` empties node_modules, and through a link to the whole
 * it would empty the working tree's. Caches such as `.vite` hold today's code, and stay behind.
 */
function linkEach(from: string, to: string, target: (source: string) => string): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const [source, link] = [path.join(from, name), path.join(to, name)];
    if (!existsSync(source)) continue;
    if (name === '.bin' || name.startsWith('@')) linkEach(source, link, target);
    else if (!name.startsWith('.') && !exists(link)) symlinkSync(target(source), link);
  }
}

/** A workspace package must be the copy's own, or today's code would run as the revision's. */
function targetOf(source: string, root: string, copy: string): string {
  if (!lstatSync(source).isSymbolicLink()) return source;
  // A program keeps its relative link, and so follows its package.
  if (path.basename(path.dirname(source)) === '.bin') {
    const link = readlinkSync(source);
    if (/^\.\.\/[^.]/.test(link)) return link;
  }
  const target = real(source);
  const place = path.relative(root, target);
  const isWorkspace = isWithin(root, target) && !place.split(path.sep).includes('node_modules');
  return isWorkspace ? path.join(copy, place) : target;
}

function exists(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}
