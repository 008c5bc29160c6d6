import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll, describe, expect, test } from 'vitest';
import { movedIn, type Order } from '../../core/flaky/order.js';
import { whatIsDropped, type TestStep } from '../../core/flaky/written.js';
import { choicesFor, type Touched } from '../../core/plan/changed.js';
import type { Spec } from '../../runner/playwright/messages.js';
import { shardOf } from '../../runner/playwright/specs.js';
import { chanceOf } from '../../runner/reproduce/hunt.js';
import { readClues } from '../../runner/reproduce/read-trace.js';

describe('a mended test', () => {
  const rows = "locator('li')";
  const asks = (line: number, matcher: string, more: Partial<TestStep> = {}): TestStep => ({
    kind: 'assertion',
    location: `a.ts:${line}`,
    title: `Expect "${matcher}"`,
    atMs: 0,
    passed: true,
    ...more,
  });
  const read = (title: string) => ({ title, locator: rows, location: 'a.ts:5', atMs: 0 });
  const counted = asks(5, 'toBe', { expected: '3', read: read('Query count') });
  const dropped = (failed: TestStep, mended: TestStep[], earlier: TestStep[] = []) =>
    whatIsDropped(
      { steps: [...earlier, { ...failed, passed: false }], failedAt: failed.location },
      [{ steps: [...earlier, failed] }],
      { steps: mended },
    );

  test.each([
    ['the same at another line', { ...counted, location: 'a.ts:9' }],
    ['one that retries', asks(5, 'toHaveCount', { locator: rows, expected: '3' })],
    ['one that polls', { ...counted, title: 'Expect "poll toBe"' }],
  ])('may make %s', (_, step) => expect(dropped(counted, [step])).toBeUndefined());

  test.each([
    ['another value', { ...counted, expected: '2' }],
    ['a weaker matcher', { ...counted, title: 'Expect "toBeLessThanOrEqual"' }],
    ['another locator', asks(5, 'toHaveCount', { locator: "locator('p')", expected: '3' })],
    ['the opposite', asks(5, 'not toHaveCount', { locator: rows, expected: '3' })],
    ['one whose failure it catches', { ...counted, passed: false }],
  ])('may not make %s', (_, step) => expect(dropped(counted, [step])).toBe('a.ts:5'));

  test('may not lean on the same assertion at an earlier line', () => {
    const first = { ...counted, location: 'a.ts:2' };
    expect(dropped(counted, [first], [first])).toBe('a.ts:5');
  });

  test('may wait for the state that it read once, and for no other', () => {
    const visible = asks(5, 'toBe', { expected: 'true', read: read('Is visible') });
    expect(dropped(visible, [asks(5, 'toBeVisible', { locator: rows })])).toBeUndefined();
    expect(dropped(visible, [asks(5, 'toBeHidden', { locator: rows })])).toBe('a.ts:5');
  });
});

test('finds the answer that a call overtook, and not one that was merely slower', () => {
  const order = (meMs: number, loginMs: number): Order => ({
    answers: [
      { at: { method: 'GET', url: '/me' }, sentMs: 0, endMs: meMs },
      { at: { method: 'POST', url: '/login' }, sentMs: 100, endMs: loginMs },
    ],
    calls: [{ line: 'a.ts:6', atMs: 400 }],
    endMs: 900,
  });
  expect(movedIn(order(90, 500), order(10, 110), (at) => at)).toMatchObject([{ index: 1, late: true }]);
  expect(movedIn(order(10, 110), order(90, 500), (at) => at)).toMatchObject([{ index: 1, late: false }]);
});

test('five failures in a row say much of a test that passes, and little of one that mostly fails', () => {
  expect(chanceOf(5, 0, 3)).toBeCloseTo(1 / 56);
  expect(chanceOf(5, 6, 2)).toBeGreaterThan(0.3);
});

describe('a trace', () => {
  const dir = mkdtempSync(join(tmpdir(), 'holdframe-traces-'));
  afterAll(() => rmSync(dir, { recursive: true }));
  const write = (name: string, files: Record<string, object[]>) => {
    const entries = Object.entries(files).map(([file, events]) => [
      file,
      strToU8(events.map((one) => JSON.stringify(one)).join('\n')),
    ]);
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), zipSync(Object.fromEntries(entries)));
    return join(dir, name);
  };
  const stack = [{ file: 'C:\\ci\\e2e\\a.spec.ts', line: 7 }];
  const steps = (error?: object) => [
    { type: 'before', callId: 'a', startTime: 50, stack },
    { type: 'after', callId: 'a', endTime: 90, error },
  ];
  const request = { method: 'POST', url: 'https://app.test/login?token=secret' };
  const browser = {
    '0-trace.trace': [{ type: 'context-options', title: 'a.spec.ts:2 › pages › adds one' }],
    '0-trace.network': [{ snapshot: { _monotonicTime: 10, time: -1, request, response: { status: -1 } } }],
  };

  test("gives the test, its line and its order, also from a report's folder and with no event for the error", () => {
    write(`report/data/${'a'.repeat(40)}.zip`, { ...browser, 'test.trace': steps({}) });
    write(`report/data/${'b'.repeat(40)}.zip`, { ...browser, 'test.trace': steps() });
    expect(readClues(join(dir, 'report'))).toEqual([
      {
        file: 'a.spec.ts',
        testLine: 2,
        title: 'pages › adds one',
        line: 'a.spec.ts:7',
        order: {
          answers: [{ at: { method: 'POST', url: '/login' }, sentMs: 10 }],
          calls: [{ line: 'a.spec.ts:7', atMs: 50 }],
          endMs: 90,
        },
      },
    ]);
  });

  test('is refused with a sentence if it is of no use', () => {
    writeFileSync(join(dir, 'text.zip'), 'hello');
    expect(() => readClues(join(dir, 'text.zip'))).toThrow('cannot be read as a zip');
    expect(() => readClues(join(dir, 'none.zip'))).toThrow('There is no file');
    expect(() => readClues(write('other.zip', { 'a.txt': [] }))).toThrow('is no trace of Playwright Test');
    expect(() => readClues(write('retry.zip', { ...browser, 'test.trace': steps() }))).toThrow(
      /passed.*retain-on-failure/,
    );
    expect(readClues('a.spec.ts:2')).toBeUndefined();
  });
});

describe('--changed', () => {
  const text = 'the page';
  const touched = (spec: string, path: string, head: number): Touched => ({
    spec,
    paths: [path],
    profile: {
      files: { 'page.js': { text, inProject: true } },
      lines: [
        [1, 1],
        [1, 40],
        [head, head + 1],
        [head, head + 5],
      ].map(([first, line]) => ({ file: 'page.js', head: first!, line: line!, ran: [0] })),
    },
  });
  const tests = [touched('a', '/api/chats/7', 10), touched('b', '/api/users', 20)];
  const routes =
    "app.get('/chats/:id', () => {\n  one();\n});\nshared();\n@app.post('/api/users')\ndef add():\n  two()";

  test.each([
    ['b', '', 1, 'spec b'],
    ['page.js', text, 13, 'ran a'],
    ['page.js', text, 30, 'ran a,b'],
    ['page.js', 'newer than its build', 13, 'unknown a,b'],
    ['app/(chat)/api/chats/[id]/route.ts', '', 1, 'route a'],
    ['server.js', routes, 2, 'route a'],
    ['server.js', routes, 4, 'unknown a,b'],
    ['server.js', routes, 7, 'route b'],
  ])('%s, case %#', (file, now, line, wanted) => {
    const [choice] = choicesFor({ file, text: now, lines: [line] }, tests);
    expect(`${choice!.why} ${[...new Set(choice!.tests.map(({ spec }) => spec))].join()}`).toBe(wanted);
  });
});

test('shards are dealt by cost, in whatever order the specs are listed', () => {
  const specs = ['a', 'b', 'c', 'new'].map((id) => ({ id, parallel: true }) as Spec & { parallel: boolean });
  const dealt = (all: typeof specs, costs?: Record<string, number>) =>
    [1, 2].map((current) => [...shardOf(all, { current, total: 2 }, costs)]);
  for (const all of [specs, specs.toReversed()])
    expect(dealt(all, { a: 10, b: 90, c: 20 })).toEqual([['b'], ['c', 'new', 'a']]);
  expect(dealt(specs).map(({ length }) => length)).toEqual([2, 2]);
});
