import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { HoldframeError } from '../model/errors.js';
import { readText } from '../system/text-file.js';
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

/** The patch as git wrote it, one character for each byte, whatever a shell or an editor made of it since. */
function textOf(file: string): string {
  const bytes = readFileSync(file);
  const utf8 = getBOMEncoding(bytes) ? Buffer.from(readText(file)) : bytes;
  const text = utf8.toString('latin1').replace(/(?<!\n)$/, '\n');
  return text.startsWith('\x1b') ? Buffer.from(stripVTControlCharacters(utf8.toString())).toString('latin1') : text;
}

/** Once git's own lines end in CRLF, nobody can tell how those of the files did. Nor need git store them as they are on disk. */
function lineEndingsOf(text: string): string[] {
  if (!text.includes('\r\n')) return [text];
  const lf = text.replace(/\r+\n/g, '\n');
  const crlf = lf.replace(/^(?!--- |\+\+\+ )([ +-][^\n]*)\n(?!\\)/gm, '$1\r\n');
  return /^(\+\+\+|diff) .*\r\n/m.test(text) ? [lf, crlf] : [text, lf];
}

/**
 * Tries each reading of the patch's line endings and paths, and returns git's complaint if none fits. Git runs at the
 * top, because in a subfolder it silently skips the files that lie outside it.
 */
async function attempt(stage: Stage, { file, folders }: Patch, options: string[]): Promise<string | undefined> {
  const complaints: string[] = [];
  for (const text of lineEndingsOf(textOf(file))) {
    for (const strip of /^diff --git (?!"?\w\/)/m.test(text) ? ['-p0', '-p1'] : ['-p1', '-p0']) {
      for (const folder of folders) {
        const args = [
          'apply',
          '--cached',
          '--whitespace=nowarn',
          strip,
          ...(folder ? [`--directory=${folder}`] : []),
          ...options,
        ];
        const { ok, stderr } = await stage.tryGit(args, Buffer.from(text, 'latin1'));
        if (ok) return undefined;
        complaints.push(stderr);
      }
    }
  }
  // The reading under which the files exist says most.
  return complaints.find((complaint) => complaint.includes('patch failed')) ?? complaints[0];
}

async function hasAddedLines(stage: Stage, { file, folders }: Patch): Promise<boolean> {
  const sections = Buffer.from(textOf(file), 'latin1')
    .toString()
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
  const causes: [unknown, string][] = [
    [
      /does not exist in index/.test(complaint),
      "Its paths must be relative to the repository's top or to the config's folder.",
    ],
    [
      /corrupt patch|without header/.test(complaint),
      'The file is damaged: lines are missing, or an editor has changed them.',
    ],
    [
      getBOMEncoding(readFileSync(file))?.startsWith('utf-16'),
      "It was saved as UTF-16, as PowerShell's > does, which can garble letters outside ASCII.",
    ],
    [/patch failed/.test(complaint), 'The lines that it changes are different there.'],
  ];
  const cause = causes.find(([applies]) => applies)?.[1];
  return new HoldframeError(
    `The patch ${path.basename(file)} does not apply to ${label}:\n${complaint.replace(/^/gm, '  ')}\n` +
      `${cause ? `${cause} ` : ''}Make it again with \`git diff --output=FILE\`.`,
  );
}
