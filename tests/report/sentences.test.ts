import assert from 'node:assert';
import { expect as playwright } from '@playwright/test';
import { expect, test } from 'vitest';
import { differenceOf } from '../../runner/report/difference.js';
import { faultSentence, sawSentence, wrongTime } from '../../runner/report/sentences.js';

function failed(assertion: () => unknown) {
  try {
    assertion();
  } catch (error) {
    const seen = { atMs: 0, box: { x: 0, y: 0, width: 1, height: 1 } };
    return { name: 'it holds', passed: false, message: (error as Error).message, seen };
  }
  throw new Error('It passed.');
}

const drawn = (parts) => parts.map(({ text, marked }) => (marked ? `«${text}»` : text)).join('');

test.for<[() => unknown, string, string, string]>([
  [() => playwright('a red "cat"').toBe('a blue "cat"'), 'a «blue» "cat"', 'a «red» "cat"', 'in place of “a blue'],
  [
    () => playwright(['a', 'b']).toEqual(['a', 'b', 'c']),
    '["a", "b"«, "c"»]',
    '["a", "b"]',
    '“c” was missing from the page.',
  ],
  [() => playwright('hi hi').toBe('hi'), 'hi', 'hi« hi»', 'The page showed “hi” too'],
  [() => playwright('a\nb\nc').toBe('a\nx\nc'), 'a «x» c', 'a «b» c', 'The page showed “a b c” in place of “a x c”.'],
  [
    () => playwright('one\ntwo').toContain('three'),
    '«three»',
    'one two',
    'The page showed “one two”, without “three”.',
  ],
  [
    () => playwright('a Launch b').not.toMatch(/launch/i),
    '/launch/i',
    'a «Launch» b',
    'where “Launch” does not belong.',
  ],
  [
    () => playwright('Ask\n\nTitle: "a" Launch').not.toMatch(/launch/i),
    '/launch/i',
    'Ask Title: "a" «Launch»',
    'where “Launch” does not belong.',
  ],
  [() => playwright('a\n\nb').toContain('c\n\nd'), '«c d»', 'a b', 'The page showed “a b”, without “c d”.'],
  [() => playwright([1, 2]).toHaveLength(1), '«1»', '«2»', '“it holds” did not hold: expected 1, and got 2.'],
  [() => assert.deepStrictEqual([1, 2], [1]), '[1]', '[1«, 2»]', 'did not hold'],
])('message %# gives its values and a sentence', ([assertion, expected, received, sentence]) => {
  const check = failed(assertion);
  const found = differenceOf(check)!;

  expect([drawn(found.expected), drawn(found.received)]).toEqual([expected, received]);
  expect(sawSentence(check)).toContain(sentence);
});

test('long values are cut down to their difference', () => {
  const words = (from) => Array.from({ length: 500 }, (_, index) => `w${from + index}`).join(' ');
  const found = differenceOf(
    failed(() => playwright(`${words(0)} lost ${words(500)}`).toBe(`${words(0)} kept ${words(500)}`)),
  )!;

  expect(drawn(found.received)).toMatch(/^….{30,45}«lost».{30,45}…$/);
});

test('a message with no values has no difference', () => {
  const check = { name: 'it holds', passed: false, message: 'Check "it holds" returned false.' };

  expect([differenceOf(check), sawSentence(check)]).toEqual([undefined, 'This did not hold: it holds.']);
});

const hold = (label, more = {}) => ({ lane: 'gateway', kind: 'hold', label, atMs: 10, ...more });
const down = { lane: 'backend', kind: 'down', label: 'SIGKILL', atMs: 1, endMs: 5 };

test.for<[object[], string]>([
  [[], 'No race was staged.'],
  [[hold('done on GET /a', { atMs: 200 })], 'No race was staged.'],
  [[hold('response to GET /a', { endMs: 20, endedBy: 'release' })], 'The response to GET /a was held.'],
  [
    [
      hold('response to GET /a', { endMs: 20, endedBy: 'release' }),
      { lane: 'backend', kind: 'request', label: 'GET /a', atMs: 12, endMs: 14, overtook: 'response to GET /a' },
    ],
    'The response to GET /a was held while GET /a overtook it.',
  ],
  [[hold('GET /a', { direction: 'to-server' })], 'The request GET /a was held.'],
  [[down, hold('response to GET /a', { endMs: 11, endedBy: 'release' })], 'The server was restarted.'],
  [[hold('done on GET /a', { endMs: 20, endedBy: 'cut' })], 'The “done” frame of GET /a was lost to a cut connection.'],
  [
    [
      { lane: 'gateway', kind: 'fault', label: '503 for GET /a', atMs: 1 },
      { lane: 'tab', kind: 'hide', label: 'hidden', atMs: 2 },
    ],
    'GET /a got a 503 and the tab was hidden.',
  ],
])('%j is told as: %s', ([events, sentence]) => {
  expect(faultSentence(events as any, 100)).toBe(sentence);
});

test("the spec's holding time is told apart from the app's, and overlapping holds count once", () => {
  const check = { name: 'rows', passed: false, badFrame: { atMs: 1000, durationMs: 2800, count: 0, text: '' } };
  const timeOf = (...spans) => wrongTime(check, spans.map(([atMs, endMs]) => hold('x', { atMs, endMs })) as any);

  expect(timeOf([0, 3000], [2000, 3470])).toBe(
    'Wrong for 2.8 s: 2.5 s while the spec held the race open, and 330 ms of the app’s own time',
  );
  expect(timeOf([0, undefined])).toContain('all of it while the spec held');
  expect(timeOf([0, 900])).toContain('all of it the app’s own time');
});
