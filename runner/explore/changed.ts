// `--changed`: one profiled run of each test shows which of them a change can matter to.
import { readFileSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { choicesFor, type Change, type Choice, type Touched } from '../../core/plan/changed.js';
import { eventsOf, groupBy } from '../../core/trace/trace.js';
import { HoldframeError } from '../../server/model/errors.js';
import { git, repositoryOf, tryCommit, tryGit } from '../../server/revision/git.js';
import { isWithin } from '../../server/system/paths.js';
import type { Runner } from '../playwright/pool.js';
import { plural } from '../report/wording.js';
import { passed } from '../search/experiment.js';
import type { Test } from '../search/progress.js';

const REASONS: Record<Choice<Test>['why'], string> = {
  spec: 'the spec has changed',
  ran: 'a page ran a changed function',
  route: 'a page called a changed route',
  unknown: 'nothing shows which tests depend on a change',
};

/** How many files a reason names. */
const NAMED = 3;

/** What differs between the working tree and the commit at which it left `ref`. */
export async function readChanges(ref: string, out: string): Promise<Change[]> {
  const root = await repositoryOf(process.cwd());
  if (!root) throw new HoldframeError('--changed needs a git repository, and this folder is in none. Leave it out.');
  const commit = await tryCommit(root, ref);
  const base = commit && (await tryGit(root, ['merge-base', commit, 'HEAD'])).stdout.trim();
  if (!base) {
    const cause = commit ? 'has no history in common with HEAD here' : 'is no commit here';
    throw new HoldframeError(
      `--changed ${ref} ${cause}. Fetch it with its history: in CI, check out with \`fetch-depth: 0\`.`,
    );
  }
  const diff = ['--literal-pathspecs', 'diff', '--no-renames', '--no-ext-diff', '--no-color'];
  const list = async (...args: string[]): Promise<string[]> => (await git(root, args)).split('\0').filter(Boolean);
  const tracked = await list(...diff, '--name-only', '-z', base);
  const changes: Change[] = [];
  for (const name of [...tracked, ...(await list('ls-files', '-z', '--others', '--exclude-standard'))]) {
    const path = join(root, name);
    if (isWithin(resolve(out), path)) continue;
    const text = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
    const hunks = tracked.includes(name)
      ? await git(root, [...diff, '-U0', base, '--', name])
      : `@@ -0 +1,${text.split('\n').length} @@`;
    const lines = [...hunks.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)].flatMap(([, start, count = 1]) =>
      Array.from({ length: Number(count) || 2 }, (_, index) => Number(start) + index),
    );
    changes.push({ file: named(path), text, lines });
  }
  return changes;
}

/** Returns the tests to search, and how they were chosen. */
export async function chooseChanged(
  all: Test[],
  changes: Change[],
  runner: Runner,
  configDir: string,
): Promise<{ tests: Test[]; chosen: string[] }> {
  const known: (Touched & { test: Test })[] = [];
  const queue = (changes.length > 0 ? all : []).values();
  const unseen: Test[] = [];
  const worker = async (): Promise<void> => {
    for (const test of queue) {
      const seen = await runner.run(test.spec, { steps: [], oracles: [], profiled: true });
      const { profile, trace = [] } = seen.notes ?? {};
      const paths = eventsOf(trace, 'request').map(({ at }) => at.url);
      if (passed(seen) && profile?.slices.length)
        known.push({ test, paths, profile, spec: named(resolve(configDir, test.spec.file)) });
      else unseen.push(test);
    }
  };
  await Promise.all(Array.from({ length: runner.workers }, worker));

  const choices = changes.flatMap((change) =>
    choicesFor(change, known).map((choice) => ({ ...choice, file: change.file })),
  );
  const wanted = new Set(unseen);
  const reasons = [...groupBy(choices, ({ why }) => why)].map(([why, own]) => {
    const tests = new Set(own.flatMap((choice) => choice.tests.map(({ test }) => test)));
    for (const test of tests) wanted.add(test);
    const files = [...new Set(own.map(({ file }) => file))];
    const more = files.length > NAMED ? `, and ${files.length - NAMED} more` : '';
    return `${plural(tests.size, 'test')}, as ${REASONS[why]}: ${files.slice(0, NAMED).join(', ')}${more}.`;
  });
  const chosen = [
    `--changed chose ${wanted.size} of ${plural(all.length, 'test')}, for ${plural(changes.length, 'changed file')}.`,
    ...reasons,
    ...(unseen.length > 0 ? [`${plural(unseen.length, 'test')}, as no run showed what code runs.`] : []),
  ];
  return { tests: all.filter((test) => wanted.has(test)), chosen };
}

function named(path: string): string {
  return relative('.', path).replaceAll(sep, '/');
}
