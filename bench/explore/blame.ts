// Whether a finding names a line in a function that the bug's fix changes.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import type { Cause } from '../../core/cause/cause.js';
import type { Target } from './targets.js';

// The built one, since it finds Playwright from its own place.
const { PRIVATE_COPY, requireIn } = (await import(
  pathToFileURL(resolve('dist/fixtures/playwright/copies.js')).href
)) as typeof import('../../fixtures/playwright/copies.js');

/** A finding names only the app's own lines, so a fix in a library is counted apart. */
export type Blame = 'named' | 'not named' | 'in the server' | 'in a library';

type Lines = [first: number, last: number];

interface Babel {
  babelParse(code: string, filename: string, isModule: boolean): object;
  traverse(
    ast: object,
    visitor: { Function(path: { node: { loc: Record<'start' | 'end', { line: number }> } }): void },
  ): void;
}

export function blameOf(
  { buggy, cwd }: Pick<Target, 'buggy' | 'cwd'>,
  { source }: Pick<Cause, 'source'>,
): Blame | undefined {
  if (!buggy?.DEFECT) return buggy && 'in a library';
  const patches = parsePatch(readFileSync(`demo/defects/${buggy.DEFECT}.patch`, 'utf8'));
  const inPage = patches.filter(({ newFileName }) => !newFileName?.includes('/server/'));
  const isNamed = inPage.some((patch) => {
    const path = resolve(patch.newFileName!.replace(/^b\//, ''));
    const own = source.slice(0, 3).filter(({ file }) => resolve(cwd, file) === path);
    return changedFunctions(path, patch).some(([first, last]) => own.some(({ line }) => first <= line && line <= last));
  });
  return isNamed ? 'named' : inPage.length > 0 ? 'not named' : 'in the server';
}

/** The innermost function around each change, in the file as it is with the bug. */
function changedFunctions(path: string, patch: StructuredPatch): Lines[] {
  const babel = requireIn(PRIVATE_COPY)('./lib/transform/babelBundle') as Babel;
  const functions: Lines[] = [];
  babel.traverse(babel.babelParse(applyPatch(readFileSync(path, 'utf8'), patch) as string, path, true), {
    Function: ({ node: { loc } }) => void functions.push([loc.start.line, loc.end.line]),
  });
  return patch.hunks.flatMap(({ newStart, lines }) => {
    let next = newStart;
    return lines.flatMap(([sign]) => {
      // What the bug takes away stood between two lines.
      const line = sign === '-' ? next - 0.5 : next++;
      const around = functions.findLast(([first, last]) => first <= line && line <= last);
      return sign !== ' ' && around ? [around] : [];
    });
  });
}
