// Whether a finding names a line in a function that the bug's fix changes.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { applyPatch, parsePatch, structuredPatch, type StructuredPatch } from 'diff';
import type { Cause } from '../../core/cause/cause.js';
import { libraries, type Target } from './targets.js';

// The built one, since it finds Playwright from its own place.
const { PRIVATE_COPY, requireIn } = (await import(
  pathToFileURL(resolve('dist/fixtures/playwright/copies.js')).href
)) as typeof import('../../fixtures/playwright/copies.js');

export type Blame = 'named' | 'not named' | 'in the server';

type Lines = [first: number, last: number];

/** One file, as a finding names it, and what brings the bug into it. */
interface Bug {
  named: string;
  fixed: string;
  patch: StructuredPatch;
}

interface Babel {
  babelParse(code: string, filename: string, isModule: boolean): object;
  traverse(
    ast: object,
    visitor: { Function(path: { node: { loc: Record<'start' | 'end', { line: number }> } }): void },
  ): void;
}

export function blameOf(
  { name, buggy, cwd }: Pick<Target, 'name' | 'buggy' | 'cwd'>,
  { source }: Pick<Cause, 'source'>,
): Blame | undefined {
  if (!buggy) return undefined;
  const bugs = buggy.DEFECT ? defectsInPage(buggy.DEFECT) : [releaseOf(name)];
  const isNamed = bugs.some((bug) => {
    const own = source.slice(0, 3).filter(({ file }) => resolve(cwd, file) === bug.named);
    return changedFunctions(bug).some(([first, last]) => own.some(({ line }) => first <= line && line <= last));
  });
  return isNamed ? 'named' : bugs.length > 0 ? 'not named' : 'in the server';
}

function defectsInPage(name: string): Bug[] {
  const patches = parsePatch(readFileSync(`demo/defects/${name}.patch`, 'utf8'));
  return patches.flatMap((patch) => {
    const path = resolve(patch.newFileName!.replace(/^b\//, ''));
    return patch.newFileName!.includes('/server/') ? [] : { named: path, fixed: readFileSync(path, 'utf8'), patch };
  });
}

/** A library's page is one bundle with no map, so its lines are as served. All that the next release changes counts as the fix. */
function releaseOf(name: string): Bug {
  const { before, after } = libraries[name]!;
  const bundleOf = (release: string): string =>
    readFileSync(`examples/dist/${name}/${release}/public/client.js`, 'utf8');
  const fixed = bundleOf(after);
  return { named: '/client.js', fixed, patch: structuredPatch('', '', fixed, bundleOf(before)) };
}

/** The innermost function around each change, in the file as it is with the bug. */
function changedFunctions({ named, fixed, patch }: Bug): Lines[] {
  const babel = requireIn(PRIVATE_COPY)('./lib/transform/babelBundle') as Babel;
  const functions: Lines[] = [];
  babel.traverse(babel.babelParse(applyPatch(fixed, patch) as string, named, true), {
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
