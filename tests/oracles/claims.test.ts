// A claim is ruled on for another revision and another width, with no baselines beside it.
import { expect, test } from 'vitest';
import { claimSchema } from '../../fixtures/oracles/claim-schema.js';
import { rule } from '../../fixtures/oracles/index.js';
import type { Observation } from '../../fixtures/oracles/observation.js';
import { A, ANSWERED, chat, failed, judgeBy, PART, Q, READY, runOf, WORKING, write } from './runs.js';

const H = 'h1: Chat';
const writes = [write(2005)];
const usual = judgeBy(chat([ANSWERED], { writes }));
const MESSAGE = `Error: expect(locator).toHaveCount(expected) failed\n\nLocator: locator('li')\nExpected: 2\nReceived: 1`;

/** The same run, after a change to the app's source. */
function edited(run: Observation, edits: Record<string, string>): Observation {
  return JSON.parse(Object.entries(edits).reduce((json, [from, to]) => json.replaceAll(from, to), JSON.stringify(run)));
}

const BUGS: Record<string, [fault: string, oracle: string, run: Observation, rewording: Record<string, string>]> = {
  vanished: ['delay', 'flicker', chat(['fault delay', [H, READY, Q], ANSWERED]), { Because: 'As' }],
  'doubled for a moment': [
    'delay',
    'flicker',
    chat(['fault delay', [H, WORKING, Q, PART, Q], ANSWERED]),
    { Why: 'How' },
  ],
  missing: ['cut', 'ending', chat(['fault cut', [H, READY, Q, PART]]), { Because: 'As' }],
  doubled: ['cut', 'ending', chat(['fault cut', [...ANSWERED, A]]), { Because: 'As' }],
  extra: ['delay', 'ending', chat(['fault delay', [...ANSWERED, 'Old words']]), { Old: 'Former' }],
  busy: ['cut', 'ending', chat(['fault cut', [H, WORKING, Q, A]]), { Replying: 'Reconnecting' }],
  error: ['delay', 'ending', chat(['fault delay', [...ANSWERED, 'alert p: Failed']]), { Failed: 'Hmm' }],
  unsaved: ['cut', 'reload', chat(['fault cut', ANSWERED], { reloaded: [H, READY, Q] }), { Because: 'As' }],
  repeated: ['delay', 'writes', chat(['fault delay', ANSWERED], { writes: [...writes, write(5000)] }), { soup: 'pie' }],
  uncaught: [
    'delay',
    'errors',
    chat(['fault delay', ANSWERED], { errors: [{ text: 'Stale', atMs: 5000 }] }),
    { Stale: 'Old' },
  ],
  assertion: ['delay', 'assertion', chat(['fault delay', ANSWERED], failed(MESSAGE)), { 'ts:9': 'ts:12' }],
};

const ELSEWHERE: Record<string, string>[] = [
  {},
  { Chat: 'Talk', Ready: 'Idle' },
  { '"h1"': '"div>h2"' },
  { Ready: 'Try again?' },
  { Ready: 'No errors' },
];

test.for(Object.keys(BUGS))('%s: only a fix counts as one', (name) => {
  const [fault, oracle, buggy, rewording] = BUGS[name]!;
  const ruling = usual.claim(buggy, oracle);
  const fixed = chat([`fault ${fault}`, ANSWERED], { writes });
  expect(claimSchema.parse(ruling.claim)).toEqual(ruling.claim);
  for (const edits of ELSEWHERE) {
    expect([ruling(edited(buggy, edits)), ruling(edited(fixed, edits))], JSON.stringify(edits)).toEqual([
      'failed',
      'passed',
    ]);
  }
  expect(ruling(edited(buggy, rewording)), 'reworded').not.toBe('passed');
  expect(ruling(edited(buggy, { 'main>li': 'main>div>li' })), 'moved').not.toBe('passed');
  expect(ruling(edited(fixed, { 'main>li': 'main>div>li' })), 'moved and fixed').toBe('passed');
});

test('to say that content was lost is a fix after a harsh fault, and none after a mild one', () => {
  for (const [fault, verdict] of [
    ['cut', 'passed'],
    ['delay', 'failed'],
  ]) {
    const lost = (...more: string[]) => chat([`fault ${fault}`, [H, READY, Q, PART, ...more]]);
    expect(usual.claim(lost())(lost('alert p: The answer was interrupted'))).toBe(verdict);
  }
});

test('a text that vanishes for good, or never comes, is no fix for a flicker', () => {
  const ruling = usual.claim(BUGS.vanished![2]);
  expect(ruling(chat(['fault delay', [H, READY, Q]]))).toBe('failed');
  expect(ruling(edited(chat(['fault delay']), { 'main>li': 'p', [PART]: 'Nothing' }))).toBe('unseen');
});

test('to stay doubled is no fix for a double that passes', () => {
  const ruling = usual.claim(BUGS['doubled for a moment']![2]);
  expect(ruling(chat(['fault delay', [...ANSWERED, Q]]))).toBe('failed');
});

test('a run that broke in another way decides nothing', () => {
  const other = chat(['fault cut'], { failure: { assertion: false, message: 'click: Timeout', atMs: 9000 } });
  for (const name of ['vanished', 'missing', 'uncaught', 'assertion'])
    expect(usual.claim(BUGS[name]![2], BUGS[name]![1])(other)).toBe('unseen');
});

test('a row that stays is not blamed for one that is missing', () => {
  const { failures, claim } = judgeBy(runOf([['An invoice'], 'input', ['An invoice', 'My question']]));
  const run = runOf([['An invoice'], 'input', 'fault delay']);

  expect(rule(claim(run).claim, run)).toMatchObject({ failure: { sentence: failures(run)[0]!.sentence } });
});

test('a list that fills after the test gave up was only slow, in a confirmation too', () => {
  const { claim } = judgeBy(runOf([['h1: Tasks', 'Renew']]));
  const run = (...later: string[][]) =>
    runOf([['h1: Tasks'], 'fault cut', ...later], failed('Error: expect(locator).toHaveCount(expected) failed', 2800));

  expect([run(), run(['h1: Tasks', 'Renew'])].map(claim(run(), 'assertion'))).toEqual(['failed', 'unseen']);
});
