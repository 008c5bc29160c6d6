import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { digest, isWithin, PACKAGE_ROOT } from '../system/paths.js';
import { isPackages, LEFTOVERS, marksOutput, PACKAGE_FOLDERS } from './outputs.js';
import type { Project } from './project.js';
import { treeOnDisk } from './resolve.js';
import { Stage } from './stage.js';

/** An ignored folder larger than this is a cache or a data set. */
const MAX_FILES = 2000;
const MAX_BYTES = 50 << 20;

/** What git leaves out of a revision and the app may need. Paths are relative to the repository's top. */
export interface Extras {
  /** Ignored files to copy. */
  files: string[];
  /** Each node_modules folder and Python environment, to lend. */
  packages: string[];
  /** Changes when any of it does. */
  key: string;
}

/**
 * A patched working tree takes its ignored files along, so that the patch is the only difference. A commit takes only
 * local settings and holdframe's own build: anything else might be today's code, built.
 */
export async function extrasOf(project: Project, root: string, committed: boolean): Promise<Extras> {
  const stage = await Stage.open(root, project);
  await stage.load(await treeOnDisk(project, root));
  const installed = PACKAGE_FOLDERS.map((name) => `--exclude=${name}`);
  const entries = await stage.list('--others', '--ignored', '--exclude-standard', '--directory', ...installed);
  const ownBuild = path.join(PACKAGE_ROOT, 'dist');
  const files: string[] = [];
  const packages: string[] = [];
  for (const entry of entries) {
    const file = path.resolve(root, entry);
    // Git also lists a folder that has nothing but ignored files, beside those files.
    if (entry.endsWith('/') && entries.some((other) => other !== entry && other.startsWith(entry))) continue;
    if (isPackages(file)) packages.push(file);
    else if (!committed || file === ownBuild || (/^\.env(\.|$)/.test(path.basename(file)) && !entry.endsWith('/'))) {
      files.push(...filesIn(file, project, packages));
    }
  }
  const key = digest([files.map(fingerprint), packages.map((dir) => [dir, installedIn(dir)])]);
  const relative = (file: string): string => path.relative(root, file);
  return { files: files.map(relative), packages: packages.map(relative), key };
}

/** The files at or under `top`; none if there are too many. */
function filesIn(top: string, { outputDirs }: Project, packages: string[]): string[] {
  const files: string[] = [];
  let bytes = 0;
  const pending = [top];
  for (const file of pending) {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats || [...LEFTOVERS, '.git'].includes(path.basename(file))) continue;
    // A record of an earlier build would tell the next that there is nothing to do.
    if (file.endsWith('.tsbuildinfo') || outputDirs.some((dir) => isWithin(dir, file))) continue;
    if (isPackages(file)) {
      packages.push(file);
    } else if (stats.isDirectory()) {
      const inside = readdirSync(file).map((name) => path.join(file, name));
      if (inside.length > MAX_FILES) return [];
      if (!inside.some(marksOutput)) pending.push(...inside);
    } else if (stats.isFile() || stats.isSymbolicLink()) {
      files.push(file);
      bytes += stats.size;
      if (files.length > MAX_FILES || bytes > MAX_BYTES) return [];
    }
  }
  return files;
}

/** By content, because a build in the working tree rewrites the same files on every run. */
function fingerprint(file: string): string {
  const isFile = lstatSync(file, { throwIfNoEntry: false })?.isFile();
  return isFile ? createHash('sha1').update(file).update(readFileSync(file)).digest('hex') : file;
}

/** Package managers rewrite one of these files on every install. */
function installedIn(dir: string): unknown {
  const lib = path.join(dir, 'lib');
  if (path.basename(dir) !== 'node_modules' && existsSync(lib)) {
    // In a Python environment, the names of the folders say which version of what is installed.
    const sites = readdirSync(lib).map((python) => path.join(lib, python, 'site-packages'));
    return sites.filter(existsSync).map((site) => readdirSync(site).filter((name) => name !== '__pycache__'));
  }
  const records = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];
  const names = readdirSync(dir).filter((name) => !name.startsWith('.'));
  return [names, records.map((name) => fingerprint(path.join(dir, name)))];
}
