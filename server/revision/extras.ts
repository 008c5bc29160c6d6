import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { digest, isWithin, PACKAGE_ROOT } from '../system/paths.js';
import { isPackages, LEFTOVERS, marksOutput, PACKAGE_FOLDERS, SERVER_STATE } from './outputs.js';
import { isEnvFile } from '../process/environment.js';
import { packageFolders } from './package-list.js';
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
  /** Ignored folders that are too large, and repositories within this one. */
  leftOut: string[];
  /** Files whose line endings git converts. */
  converted: string[];
  /** Each node_modules folder, Python environment and linked package, as an absolute path. */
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
  const untracked = committed ? [] : await stage.list('--others', '--exclude-standard', ...installed);
  const leftOut = untracked.filter((entry) => entry.endsWith('/'));
  for (const entry of entries) {
    const file = path.resolve(root, entry);
    // Git also lists a folder that has nothing but ignored files, beside those files.
    if (entry.endsWith('/') && entries.some((other) => other !== entry && other.startsWith(entry))) continue;
    if (isPackages(file)) packages.push(file);
    else if (!committed || file === ownBuild || (isEnvFile(file) && !entry.endsWith('/'))) {
      const found = filesIn(file, project, packages);
      files.push(...(found ?? []));
      if (!found) leftOut.push(entry);
    }
  }
  const { folders, key } = await packageFolders(project, root, packages);
  const endings = (await stage.list('--eol')).filter((line) => /^i\/lf +(w\/(crlf|mixed)|[^\t]*eol=crlf)/.test(line));
  return {
    files: files.map((file) => path.relative(root, file)),
    // A folder that starts with a dot is some tool's, and is made again.
    leftOut: leftOut.filter((entry) => !/(^|\/)\./.test(entry)),
    converted: endings.map((line) => line.slice(line.indexOf('\t') + 1)),
    packages: folders,
    key: digest([files.map(fingerprint), endings, key]),
  };
}

/** The files at or under `top`, unless there are too many. */
function filesIn(top: string, { outputDirs }: Project, packages: string[]): string[] | undefined {
  const files: string[] = [];
  let bytes = 0;
  const pending = [top];
  for (const file of pending) {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats || [...LEFTOVERS, '.git'].includes(path.basename(file))) continue;
    if (SERVER_STATE.some((name) => file.endsWith(`/${name}`))) continue;
    // A record of an earlier build would tell the next that there is nothing to do.
    if (file.endsWith('.tsbuildinfo') || outputDirs.some((dir) => isWithin(dir, file))) continue;
    if (isPackages(file)) {
      packages.push(file);
    } else if (stats.isDirectory()) {
      const inside = readdirSync(file).map((name) => path.join(file, name));
      if (inside.length > MAX_FILES) return undefined;
      if (!inside.some(marksOutput)) pending.push(...inside);
    } else if (stats.isFile() || stats.isSymbolicLink()) {
      files.push(file);
      bytes += stats.size;
      if (files.length > MAX_FILES || bytes > MAX_BYTES) return undefined;
    }
  }
  return files;
}

/** By content, because a build in the working tree rewrites the same files on every run. */
function fingerprint(file: string): string {
  const isFile = lstatSync(file, { throwIfNoEntry: false })?.isFile();
  return isFile ? createHash('sha1').update(file).update(readFileSync(file)).digest('hex') : file;
}
