// Which points a search tries, and what it makes of the oracles, on a model of an app.
import { describe, expect, test } from 'vitest';
import type { Observation, TestFailure } from '../../fixtures/oracles/observation.js';
import { FAULTS } from '../../fixtures/schedule/faults/index.js';
import type { Step } from '../../fixtures/schedule/schedule.js';
import type { Order } from '../../runner/search/runs.js';
import { actions, delivery, on, search, type Model } from './model.js';

const POST = { method: 'POST' };

test('points are what all baselines share, named without ids, counted as a barrier counts, the likeliest first', async () => {
  const { tried } = await search({
    traffic: (_, { trial }) => [
      delivery('response', '/app.js', { dull: true }),
      delivery('response', '/chats/new'),
      delivery('response', `/chats/${['QwErTy', 'AsDfGh'][runs++ % 2]}`, { phase: 2 }),
      delivery('response', '/v1/items/12'),
      ...[false, true, true, false].map((dull) => delivery('request', '/poll', { dull })),
      delivery('frame', '/model', { ofPage: false, terminal: true }, { service: 'model', terminal: true }),
      delivery('frame', '/events', { count: 5, wide: 2 }, { event: 'token' }),
      delivery('frame', '/events', { dull: true }, { event: 'ping' }),
      delivery('frame', '/events', { terminal: true }, { event: 'done' }),
      ...(trial.steps.length === 0 && runs === 1 ? [delivery('request', '/once')] : []),
    ],
  });

  expect(tried.map((title) => title.slice('delaying '.length))).toEqual([
    '`done` on GET /events',
    'the 2nd response to GET /chats/*',
    '`token` on GET /events',
    'the response to GET /chats/new',
    'the response to GET /v1/items/*',
    'the 5th `token` on GET /events',
    'the closing frame on GET /model of model',
    'the request GET /poll',
  ]);
});
let runs = 0;

test('a page is not reloaded while a message of its own is on its way', async () => {
  const traffic = () => [
    delivery('frame', '/socket', {}, { event: 'add', from: 'client' }),
    delivery('frame', '/socket', {}, { event: 'added' }),
  ];

  expect((await search({ traffic }, { faults: ['reload'] })).tried).toEqual(['reloading at `added` on GET /socket']);
});

test('a fault that hits everything is tried at a few moments, and an action that repeats at its first and last', async () => {
  const alternating = Array.from({ length: 30 }, (_, n) => delivery('frame', '/log', {}, { event: 'ab'[n % 2] }));
  const saves = [1, 2, 3, 4].map((phase) => delivery('request', '/save', { phase }, POST));
  const model = { traffic: () => [...alternating, ...saves], notes: () => ({ actions: actions('s', 's', 's', 's') }) };

  expect((await search(model, { faults: ['freeze'] })).tried.map((title) => title.slice(20)).sort()).toEqual([
    '`a` on GET /log',
    'the 15th `b` on GET /log',
    'the 4th request POST /save',
    'the 6th `a` on GET /log',
    'the request POST /save',
  ]);
});

test('one answer after each action stands for the turns of a poll, though no answer came twice', async () => {
  const turn = (phase: number) => (['request', 'response'] as const).map((kind) => delivery(kind, '/list', { phase }));
  const { tried } = await search({
    traffic: () => [1, 2, 2, 2, 3, 3].flatMap(turn),
    notes: () => ({ actions: actions('a', 'b', 'c'), polls: [{ at: { method: 'GET', url: '/list' }, everyMs: 200 }] }),
  });

  expect(tried.map((title) => title.slice('delaying '.length))).toEqual([
    'the response to GET /list',
    'the request GET /list',
    'the 5th response to GET /list',
    'the 2nd response to GET /list',
  ]);
});

test.for([
  ['its poll is slow', 4000, ['all', 'all', 'all']],
  ['it asks something else', 200, ['all', 'open', 'done']],
] as const)('the next action overtakes a read of a polled address if %s', async ([, everyMs, queries]) => {
  const traffic = () =>
    queries.flatMap((content, index) => [
      delivery('request', '/list', { phase: index + 1, content }),
      delivery('response', '/list', { phase: index + 1 }),
    ]);
  const notes = () => ({ actions: actions('a', 'b', 'c'), polls: [{ at: { method: 'GET', url: '/list' }, everyMs }] });

  expect((await search({ traffic, notes }, { faults: ['overtake'] })).tried).toContain(
    'letting the next action overtake the 2nd response to GET /list',
  );
});

test('a stream whose length varies has one middle', async () => {
  const lengths = [30, 36, 42];
  const traffic = () => [delivery('frame', '/log', { count: lengths.pop() ?? 30 }, { event: 'a' })];

  expect((await search({ traffic }, { faults: ['freeze'] })).tried.map((title) => title.slice(20)).sort()).toEqual([
    '`a` on GET /log',
    'the 11th `a` on GET /log',
    'the 30th `a` on GET /log',
  ]);
});

test("a split is tried once at each reader, and a restart once in a server's calls for one action", async () => {
  const model = {
    traffic: () => [
      ...[1, 2].map((phase) => delivery('response', '/list', { phase, splittable: true })),
      ...['/x', '/y'].map((url) => delivery('response', url, { phase: 2, ofPage: false }, { service: 'db', ...POST })),
    ],
    notes: () => ({ actions: actions('a', 'b') }),
  };

  expect((await search(model, { faults: ['split'] })).tried).toEqual(['splitting the 2nd response to GET /list']);
  expect((await search(model, { faults: ['restart'] })).tried.filter((title) => title.endsWith('db'))).toEqual([
    'restarting the backend at the response to POST /y of db',
  ]);
});

test("a tab is frozen in the middle of the server's work before it is frozen behind work that is done", async () => {
  const traffic = () => [
    delivery('frame', '/answer', { count: 9 }, { event: 'a' }),
    delivery('frame', '/words', { count: 9, ofPage: false }, { service: 'model', event: 'a' }),
  ];

  expect((await search({ traffic }, { faults: ['freeze'] })).tried.slice(0, 2)).toEqual([
    'freezing the tab at the 4th `a` on GET /words of model',
    'freezing the tab at the 4th `a` on GET /answer',
  ]);
});

test('after a loss, the rest of the recovery is lost before the same request is lost again', async () => {
  const save = delivery('response', '/save', {}, POST);
  const traffic = (steps: Step[]) => [save, ...(steps.length > 0 ? [save, delivery('response', '/state')] : [])];
  const { tried } = await search({ traffic }, { faults: ['lose'], depth: 2 });

  expect(tried.map((title) => title.replace(/.*losing /, ''))).toEqual([
    'the response to POST /save',
    'the response to GET /state',
    'the 2nd response to POST /save',
  ]);
});

test('a slow poll gets to overtake a write, and to be overtaken by one', async () => {
  const { tried } = await search({
    traffic: () => [delivery('request', '/save', { phase: 2 }, POST)],
    notes: () => ({ polls: [{ at: { method: 'GET', url: '/list' }, everyMs: 2000 }] }),
  });

  expect(tried).toEqual([
    'delaying the request POST /save',
    'delaying the request POST /save until after a new GET /list',
    'delaying the response to GET /list across the 2nd action until after a new GET /list',
  ]);
});

describe('with an oracle', () => {
  const FAILURE = { assertion: true, message: 'expect(locator).toHaveText() failed', atMs: 900 };
  const plain = (...ids: string[]) => ids.map((id) => ({ id, plain: true }));

  /** The test's own assertion fails where `failsAt` names its place. */
  function observed(failsAt: (steps: Step[], order: Order) => string | false, more: Model = {}): Model {
    const failureOf = (order: Order): TestFailure | undefined => {
      const location = failsAt(order.trial.steps, order);
      return location ? { ...FAILURE, location } : undefined;
    };
    return {
      tests: plain('one'),
      ...more,
      result: (order) => {
        const { claim } = order.trial;
        if (!failureOf(order)) return {};
        return claim
          ? { outcome: 'check-failed', checks: [{ name: claim.check, passed: false }] }
          : { outcome: 'broken' };
      },
      notes: (order) => {
        const faults = order.trial.steps.map(({ action }) => ({
          action,
          harsh: FAULTS[action].harsh,
          fromMs: 0,
          toMs: 5,
        }));
        const observation: Observation = {
          faults,
          failure: failureOf(order),
          tabs: [],
          writes: [],
          errors: [],
          endMs: 999,
        };
        return { observation, ...more.notes?.(order) };
      },
    };
  }
  const oracles = ['assertion' as const];

  test('tests that do the same share their points, up to where they part', async () => {
    const traffic = () => [1, 2].map((phase) => delivery('response', `/p${phase}`, { phase }));
    const notes = ({ spec }: Order) => ({ actions: actions('open', 'add', spec.id) });
    const { summary } = await search(
      observed(() => false, { tests: plain('edit', 'remove'), traffic, notes }),
      { oracles },
    );

    expect(summary.points).toMatchObject({ total: 3, equivalent: 1 });
  });

  test('one cause that fails many tests is one finding, and its schedule has the claim', async () => {
    const notes = ({ spec }: Order) => ({ actions: actions(spec.id) });
    const model = observed((steps, { spec }) => on(steps, '/b') && `${spec.id}:1`, {
      tests: plain('x', 'y', 'z'),
      notes,
    });
    const { found } = await search(model, { oracles });

    expect(found).toMatchObject([{ times: 5, claim: { oracle: 'assertion' }, alike: { length: 2 } }]);
  });

  test('an assertion that a slow user misses too is not held against the app', async () => {
    const model = observed((steps) => on(steps, '/b') && 'one:7', {
      notes: ({ trial }) => ({ missed: trial.slow ? ['one:7'] : [] }),
    });
    const { summary } = await search(model, { oracles });

    expect(summary).toMatchObject({
      findings: [],
      assumptions: [{ reason: expect.stringContaining('passing state') }],
    });
  });

  test('nor is any, in a test that a slow user cannot finish', async () => {
    const model = observed((steps, { trial }) => (trial.slow ? 'one:3' : on(steps, '/b') && 'one:7'));
    const { summary } = await search(model, { oracles });

    expect(summary).toMatchObject({ findings: [], leftOut: [{ title: 'the assertion oracle' }] });
  });

  test.for([
    ['asks for what it did in the baselines is judged', ['1', '2'], 1],
    ['is ignored by the app is not', ['1'], 0],
    ['repeats the first one is not', ['1', '1'], 0],
  ] as const)('an overtaking action that %s', async ([, pages, findings]) => {
    const traffic = (steps: Step[]) =>
      (steps.length > 0 ? pages : ['1', '2']).flatMap((content, index) => [
        delivery('request', '/next', { phase: index + 1, content }),
        delivery('response', '/next', { phase: index + 1 }),
      ]);
    const model = observed((steps) => steps.length > 0 && 'one:7', {
      traffic,
      notes: () => ({ actions: actions('a', 'b') }),
    });
    const { summary } = await search(model, { oracles, faults: ['overtake'] });

    expect([summary.runs, summary.findings.length]).toEqual([1, findings]);
  });
});
