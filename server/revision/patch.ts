import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../model/errors.js';
import type { Stage } from './stage.js';

/** A patch file, and the folders of the stage to which its paths may be relative. */
export interface Patch {
  file: string;
  folders: string[];
}

export function findPatch(configDir: string, name: string): string {
  const file = path.resolve(configDir, name);
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return file;
  throw new HoldframeError(`There is no patch at ${file}. Its path is relative to the config's folder.`);
}

export async function applyPatch(stage: Stage, patch: Patch, label: string): Promise<void> {
  const complaint = await attempt(stage, patch, []);
  if (complaint !== undefined) throw refusal(patch, label, complaint);
}

/** Applies a patch of `revisions.instrument`, unless the side has it already. */
export async function instrument(stage: Stage, patch: Patch, label: string): Promise<void> {
  if ((await attempt(stage, patch, ['--reverse', '--check'])) === undefined) return;
  // One patch serves two revisions, so the lines around it may differ.
  const complaint = await attempt(stage, patch, []);
  if (complaint === undefined || (await hasAddedLines(stage, patch))) return;
  if ((await attempt(stage, patch, ['-C1'])) !== undefined) throw refusal(patch, label, complaint);
}

/**
 * Tries each reading of the patch's paths, and returns git's complaint if none fits. Git runs at the top, because in
 * a subfolder it silently skips the files that lie outside it.
 */
async function attempt(stage: Stage, { file, folders }: Patch, options: string[]): Promise<string | undefined> {
  const complaints: string[] = [];
  const prefixed = !/^diff --git (?!"?\w\/)/m.test(readFileSync(file, 'latin1'));
  for (const strip of prefixed ? ['-p1', '-p0'] : ['-p0', '-p1']) {
    for (const folder of folders) {
      const place = folder ? [strip, `--directory=${folder}`] : [strip];
      const { ok, stderr } = await stage.tryGit([
        'apply',
        '--cached',
        '--whitespace=nowarn',
        ...place,
        ...options,
        file,
      ]);
      if (ok) return undefined;
      complaints.push(stderr);
    }
  }
  // The reading under which the files exist says most.
  return complaints.find((complaint) => complaint.includes('patch failed')) ?? complaints[0];
}

async function hasAddedLines(stage: Stage, { file, folders }: Patch): Promise<boolean> {
  const sections = readFileSync(file, 'utf8')
    .split(/^\+\+\+ (?:b\/)?/m)
    .slice(1);
  const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());
  for (const section of sections) {
    const [heading = '', ...body] = section.split('\n');
    const added = body.filter((line) => line.startsWith('+')).map((line) => line.slice(1).trim());
    const names = folders.map((folder) => path.posix.join(folder, heading.split(/[\t\r]/)[0]!));
    const files = await Promise.all(names.map((name) => stage.tryGit(['cat-file', 'blob', `:0:${name}`])));
    const has = files.some(({ ok, stdout }) => ok && added.every((line) => linesOf(stdout).includes(line)));
    if (!has || !added.some(Boolean)) return false;
  }
  return sections.length > 0;
}

function refusal({ file }: Patch, label: string, complaint: string): HoldframeError {
  return new HoldframeError(
    `The patch ${path.basename(file)} does not apply to ${label}:\n${complaint.replace(/^/gm, '  ')}\n` +
      "Make it again with `git diff`. Its paths must be relative to the repository's top or to the config's folder.",
  );
}
