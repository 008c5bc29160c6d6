import { accessSync, constants, cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync } from 'node:fs';
import { readdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix, resolve, sep } from 'node:path';
import { HoldframeError, messageOf } from '../../server/model/errors.js';
import { isPlainPath } from '../../server/system/paths.js';
import { CallFailed } from '../exit.js';
import { liesInside } from '../report/files.js';
import { answer } from './answer.js';
import { scrubFile } from './scrub-files.js';

/** Lists what a call wrote, which is all that the next may delete. It is no dotfile, since CI uploads drop those. */
const MANIFEST = 'holdframe-files.txt';
const MANIFEST_HEAD = '# Written by holdframe. Its next run into this folder replaces these files, and no others.';

/** Present from the start of a call until its output has replaced the earlier one. */
export const STALE = 'STALE.txt';
const STALE_TEXT =
  'The evidence in this folder is from an earlier run.\nA later holdframe call failed, was interrupted, or is still running.\n';

/** Where the runs of an interrupted call go, beside the earlier output. */
export const INCOMPLETE = 'incomplete';

/** The folders that commands write to by default. They are scratch; a folder that the user names is theirs to commit. */
const SCRATCH = ['artifacts/latest', 'artifacts/explore'];
const HARMLESS = ['.DS_Store', 'Thumbs.db', '.gitkeep', '.gitignore'];

/**
 * Checks `out`, has `write` fill an empty temporary folder, scrubs that, and swaps it for the earlier output.
 * If `write` throws, the earlier output stays, marked as stale. So it does beside a result that `isIncomplete`.
 */
export async function replaceOutput<T>(
  out: string,
  write: (dir: string) => Promise<T>,
  isIncomplete?: (result: T) => boolean,
): Promise<T> {
  const earlier = earlierOutput(out);
  if (earlier.length > 0) writeFileSync(join(out, STALE), STALE_TEXT);
  const staging = mkdtempSync(join(tmpdir(), 'holdframe-out-'));
  let result: T;
  try {
    result = await write(staging);
    for (const file of filesIn(staging)) scrubFile(staging, file);
  } catch (error) {
    rmSync(staging, { recursive: true, force: true });
    if (earlier.length > 0 && error instanceof HoldframeError) {
      error.message += `\n${out} still has the evidence of an earlier run, marked with ${STALE}.`;
    }
    throw error;
  }
  try {
    swap(staging, out, isIncomplete?.(result) ? `${INCOMPLETE}/` : '');
    answer.out = isIncomplete?.(result) ? join(out, INCOMPLETE) : out;
  } catch (error) {
    throw new CallFailed(`Could not write to ${out}: ${messageOf(error)}\nThe new evidence is in ${staging}.`);
  }
  rmSync(staging, { recursive: true, force: true });
  return result;
}

/** Throws unless `out` is free to be written, and returns the files of the earlier output in it. */
function earlierOutput(out: string): string[] {
  const refuse = (cause: string): never => {
    throw new HoldframeError(`--out ${out} ${cause}. Choose a new or empty folder.`);
  };
  let nearest = resolve(out);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const exists = nearest === resolve(out);
  if (!statSync(nearest).isDirectory()) refuse(exists ? 'is a file' : 'is below a file');
  try {
    accessSync(nearest, constants.R_OK | constants.W_OK);
  } catch {
    refuse('cannot be written to');
  }
  if (!exists) return [];

  const manifest = join(out, MANIFEST);
  const [head, ...listed] = existsSync(manifest) ? readFileSync(manifest, 'utf8').trim().split(/\r?\n/) : [];
  if (head === MANIFEST_HEAD) return listed.filter((file) => isOwnFile(out, file));
  const foreign = readdirSync(out).filter((name) => !HARMLESS.includes(name));
  if (foreign.length > 0) {
    const names = foreign.slice(0, 3).join(', ') + (foreign.length > 3 ? ', ...' : '');
    refuse(`has files that are not an earlier run's output (${names}), and holdframe replaces no others`);
  }
  return [];
}

function isOwnFile(out: string, file: string): boolean {
  const path = join(out, file);
  return isPlainPath(file) && existsSync(path) && lstatSync(path).isFile() && liesInside(out, path);
}

/** Replaces the earlier files whose paths start with `prefix`. */
function swap(staging: string, out: string, prefix: string): void {
  // Asked again, since a run takes minutes.
  const earlier = earlierOutput(out);
  const kept = earlier.filter((file) => !file.startsWith(prefix));
  const isTaken = (file: string): boolean =>
    !earlier.includes(file) && lstatSync(join(out, file), { throwIfNoEntry: false }) !== undefined;
  if (SCRATCH.some((dir) => resolve(dir) === resolve(out)) && !isTaken(`${prefix}.gitignore`)) {
    writeFileSync(join(staging, '.gitignore'), '*\n');
  }
  const files = filesIn(staging)
    .map((file) => prefix + file.replaceAll(sep, '/'))
    .sort();
  const taken = files.find(isTaken);
  if (taken) throw new Error(`${taken} is there already, and holdframe did not write it.`);

  const list = (names: string[]): void =>
    writeFileSync(join(out, MANIFEST), `${[MANIFEST_HEAD, ...names].join('\n')}\n`);
  mkdirSync(out, { recursive: true });
  // Both are listed meanwhile, so that a crash in between leaves nothing that looks like the user's.
  list([...earlier, ...files]);
  writeFileSync(join(out, STALE), STALE_TEXT);
  for (const file of earlier) if (file.startsWith(prefix)) removeWithEmptyFolders(out, file);
  for (const file of files) cpSync(join(staging, file.slice(prefix.length)), join(out, file));
  list([...kept, ...files]);
  if (kept.length === 0) rmSync(join(out, STALE));
}

function filesIn(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((file) => statSync(join(dir, file)).isFile());
}

function removeWithEmptyFolders(out: string, file: string): void {
  rmSync(join(out, file), { force: true });
  for (let dir = posix.dirname(file); dir !== '.'; dir = posix.dirname(dir)) {
    const path = join(out, dir);
    if (!existsSync(path) || !lstatSync(path).isDirectory() || readdirSync(path).length > 0) return;
    rmdirSync(path);
  }
}
