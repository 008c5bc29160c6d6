import { expect, test } from 'vitest';
import { notesOf, warningsOf } from '../../runner/prove/remarks.js';
import { exitCodeOf, verdictOf, withoutSay } from '../../runner/prove/verdict.js';
import type { RunResult, Scenario, Verdict } from '../../runner/results.js';
import { failed, fault, judged, passed } from './runs.js';

const RUNS: Record<string, Omit<RunResult, 'shots'>> = {
  P: { outcome: 'passed', checks: [passed(1)] },
  F: { outcome: 'check-failed', checks: [failed(1)] },
  G: { outcome: 'check-failed', checks: [{ ...failed(1), name: 'other' }] },
  B: { outcome: 'broken', reason: 'no button', checks: [] },
  S: { outcome: 'skipped', reason: 'not here', checks: [] },
};
const runs = (letters: string): RunResult[] => letters.split('').map((letter) => ({ ...RUNS[letter]!, shots: [] }));

test.each<[string, string, Verdict, string?]>([
  ['FF', 'PP', 'proven'],
  ['FF', 'FF', 'not-fixed'],
  ['PP', 'FF', 'regressed'],
  ['PP', 'PP', 'not-reproduced'],
  ['FP', 'PP', 'flaky', 'before: 1 of 2 failed "it holds" first, 1 of 2 passed'],
  ['FG', 'PP', 'flaky', 'before: 1 of 2 failed "it holds" first, 1 of 2 failed "other" first'],
  ['FF', 'PS', 'flaky', 'after: 1 of 2 passed, 1 of 2 skipped'],
  ['FP', 'PB', 'broken', 'after: no button'],
  ['BB', 'BS', 'broken', 'no button'],
  ['FF', 'SS', 'skipped', 'after: not here'],
  ['SS', 'SS', 'skipped', 'not here'],
])('%s before and %s after is %s', (before, after, verdict, reason) => {
  const sides = { before: runs(before), after: runs(after) };
  expect(verdictOf(sides, false)).toEqual({ verdict, reason });
  expect(verdictOf(sides, true).verdict).toBe(verdict === 'not-reproduced' ? 'guarded' : verdict);
});

function scenario(before: string, after: string, addedWidth?: boolean): Scenario {
  const sides = { before: runs(before), after: runs(after) };
  return {
    title: 't',
    titlePath: ['t'],
    file: 'a.spec.ts',
    project: '',
    viewport: { width: 390, height: 844 },
    ...verdictOf(sides, false),
    before: { revision: { label: '' }, runs: sides.before },
    after: { revision: { label: '' }, runs: sides.after },
    diffs: [],
    addedWidth,
  };
}

test.each<[string, Scenario[], number]>([
  ['a proof, and a spec that both sides skip', [scenario('F', 'P'), scenario('S', 'S')], 0],
  ['a proof, and a spec that one side skips', [scenario('F', 'P'), scenario('F', 'S')], 1],
  ['a proof, and a spec that is not fixed', [scenario('F', 'P'), scenario('F', 'F')], 1],
  ['only skipped specs', [scenario('S', 'S')], 1],
  ['a proof that is broken at an added width', [scenario('F', 'P'), scenario('B', 'B', true)], 0],
  ['a proof at an added width alone', [scenario('S', 'S'), scenario('F', 'P', true)], 1],
])('the exit code of %s', (_, scenarios, code) => expect(exitCodeOf({ schema: 1, scenarios })).toBe(code));

test("an added width keeps a verdict only where it agrees with the user's own", () => {
  const beside = (own: Scenario, added: Scenario) => withoutSay(added, [own, added]);
  expect(beside(scenario('F', 'P'), scenario('F', 'P', true)).verdict).toBe('proven');
  expect(beside(scenario('P', 'P'), scenario('F', 'P', true)).verdict).toBe('skipped');
  expect(beside(scenario('F', 'P'), scenario('B', 'B', true))).toMatchObject({
    verdict: 'skipped',
    reason: expect.stringMatching(/added the width 390.* is broken there\.\nno button$/),
  });
});

test('a proof says that it staged no race, and that it ran once', () => {
  const [plain, staged] = [judged({}), judged({ timeline: [fault('hold', 1)] })];
  expect(notesOf('proven', { before: [plain], after: [plain] })).toEqual([
    expect.stringContaining('No race was staged'),
    expect.stringContaining('luck and left-over state are not ruled out'),
  ]);
  expect(notesOf('proven', { before: [staged, staged], after: [staged, staged] })).toEqual([]);
});

test('a missing element, and a new error in a guard, are warnings', () => {
  const before = [judged({ checks: [{ ...failed(1), notFound: true }] })];
  expect(warningsOf('proven', { before, after: [judged({})] }, {})).toEqual([expect.stringContaining('not found')]);
  const after = [judged({ uncaught: [{ text: 'Error: new', atMs: 1 }] })];
  expect(warningsOf('guarded', { before: [judged({})], after }, {})).toEqual([expect.stringContaining('Error: new')]);
});
