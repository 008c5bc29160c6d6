import { expect, test } from 'vitest';
import { causeOf, type Evidence } from '../../core/cause/cause.js';
import { linesIn, type Profile } from '../../core/cause/lines.js';
import { raceOf } from '../../core/cause/race.js';
import type { Step } from '../../core/faults/index.js';
import type { Violation } from '../../core/properties/violation.js';
import type { Trace } from '../../core/trace/trace.js';
import { findingMarkdown } from '../../runner/explore/finding-markdown.js';
import type { Finding } from '../../runner/search/findings.js';
import { inStep } from '../../runner/search/in-step.js';

const traceOf = (...events: object[]) => events.map((event, id) => ({ id, action: 1, ...event })) as Trace;
const get = (url: string, atMs: number, endMs: number) => ({
  type: 'request',
  at: { method: 'GET', url },
  ofPage: true,
  resource: 'data',
  atMs,
  endMs,
});
const ROW = { kind: 'text', place: 'li', text: 'Milk' } as const;

const steps: Step[] = [{ action: 'delay', kind: 'response', at: { method: 'GET', url: '/item' } }];
const trace = traceOf(
  { type: 'action', atMs: 0, told: 'clicked “Add”' },
  get('/item', 10, 900),
  { type: 'fault', step: 0, atMs: 20, releasedMs: 900, endMs: 905 },
  get('/avatar', 30, 40),
  get('/list', 290, 300),
  { type: 'change', atMs: 320, came: [], gone: [ROW] },
  get('/badge', 500, 510),
);
const violation: Violation = {
  oracle: 'ending',
  subject: { ...ROW, symptom: 'missing' },
  sentence: 'No <b>Milk</b>.',
  check: 'milk',
  atMs: 2000,
};
const profile: Profile = {
  slices: [
    [25, 50],
    [295, 325],
    [505, 520],
  ],
  lines: [
    { file: 'app.js', head: 1, line: 1, ran: [0, 1, 2] },
    { file: 'app.js', head: 2, line: 2, ran: [1] },
    { file: 'app.js', head: 3, line: 3, ran: [2] },
    { file: '/vendor.js', head: 1, line: 1, ran: [1] },
  ],
  senders: ['/list', '/badge'].map((url, index) => ({
    method: 'GET',
    url,
    atMs: 0,
    frames: [
      { file: 'app.js', line: 4 },
      { file: 'app.js', line: 5 + index },
    ],
  })),
  errors: [],
  files: {
    'app.js': { text: 'render\nreplace ```\nbadge\nget\nlist\nbadge', inProject: true },
    '/vendor.js': { text: '', inProject: false },
  },
};
const cause = (more?: Partial<Evidence>) =>
  causeOf({ trace, violation, profile, race: raceOf(trace, steps, violation), ...more });

test('the suspect is the delivery before the change that made the page wrong, and only an experiment establishes it', () => {
  expect(cause({ withheld: 'passed' })).toMatchObject({
    established: true,
    sentence: expect.stringContaining('because the response to GET /list arrived before the response to GET /item'),
  });
  for (const withheld of ['failed', undefined] as const)
    expect(cause({ withheld })).toMatchObject({
      established: false,
      sentence: expect.stringContaining('Nearest in time'),
    });
  expect(
    cause()
      .order.map(({ kind, atMs }) => `${kind} ${atMs}`)
      .join(),
  ).toBe('action 0,sent 10,held 20,sent 290,arrived 300,wrong 320,arrived 900');
});

test('a page that drops the held request went wrong then, and what it asked for in its place is no suspect', () => {
  const dropped = traceOf(
    { type: 'action', atMs: 0, told: 'clicked “Add”' },
    get('/item', 10, 325),
    { type: 'fault', step: 0, atMs: 20, releasedMs: 900, endMs: 905, outlasts: true },
    get('/list', 290, 300),
    get('/badge', 320, 324),
  );
  const { sentence, source } = cause({ trace: dropped, race: raceOf(dropped, steps, violation), withheld: 'passed' });

  expect(sentence).toContain('because the response to GET /list arrived before the response to GET /item');
  expect(source[0]).toMatchObject({ file: 'app.js', line: 2 });
});

test('what ran only then comes first, and the sender is not the helper that all requests share', () => {
  expect(cause()).toMatchObject({ source: [{ line: 2 }, { line: 1 }], sentBy: { line: 5 }, route: 'GET /list' });
});

test('the function that awaited a late answer is among the first three, however much it calls', () => {
  const called = [1, 2, 3, 6].map((line) => ({ file: 'app.js', head: line, line, ran: [1] }));
  const lines = [...called, { file: 'app.js', head: 5, line: 5, ran: [0, 1, 2] }];
  const third = (isLate: boolean) =>
    linesIn({ ...profile, lines }, [290, 330], [{ file: 'app.js', line: 5 }], isLate)[2];

  expect([third(true)!.line, third(false)!.line]).toEqual([5, 3]);
});

test("a late call of the server's own names the route that it was working for", () => {
  const late: Step = { action: 'delay', kind: 'response', at: { service: 'model', method: 'GET', url: '/tool' } };
  const own = traceOf(
    { ...get('/turns', 5, 8), at: { method: 'POST', url: '/turns' } },
    get('/list', 6, 9),
    { ...get('/tool', 10, 900), at: late.at, ofPage: false },
    { type: 'fault', step: 0, atMs: 20, releasedMs: 900, endMs: 905 },
  );

  expect(causeOf({ trace: own, race: raceOf(own, [late]) }).serverRoute).toBe('POST /turns');
  expect(cause().serverRoute).toBeUndefined();
});

test('finding.md keeps the text and the code of an app as text, and names the route where no line is known', () => {
  const markdownOf = (more?: Partial<Evidence>) =>
    findingMarkdown({ title: violation.sentence, test: 'adds', cause: cause(more) } as Finding);
  expect(markdownOf()).not.toContain('<b>');
  expect(markdownOf()).toContain('````text\napp.js:2\n');
  expect(markdownOf({ profile: undefined })).toContain("see the server's GET /list");
});

test('the run with no fault has the box of its own element, and none if it has no such element', () => {
  const box = { x: 0, y: 80, width: 9, height: 9 };
  const seenIn = (facts: object[]) => {
    const failing = {
      record: { checks: [{ name: 'milk', passed: false, seen: { atMs: 2000, box: { ...box, y: 10 } } }] },
      notes: { trace },
    };
    const calm = traceOf({ type: 'action', atMs: 5 }, { type: 'view', tab: 0, moment: 'end', atMs: 101, facts });
    return inStep(failing as never, { record: { checks: [] }, notes: { trace: calm } } as never, violation)[1]
      .checks[0]!.seen;
  };
  expect(seenIn([{ ...ROW, box }])).toMatchObject({ atMs: 100, box, steps: [[0, 5]] });
  expect(seenIn([])!.box).toBeUndefined();
});
