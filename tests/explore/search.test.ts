// The search's own logic, on a model of an app: these cases would take a thousand runs of a browser.
import { describe, expect, test } from 'vitest';
import type { Step } from '../../fixtures/schedule/schedule.js';
import type { Delivery } from '../../fixtures/schedule/trial.js';
import type { ExploreCall } from '../../runner/search/call.js';
import type { Journey } from '../../runner/search/journeys.js';
import type { Observation, Order } from '../../runner/search/batch-runner.js';
import { Namer } from '../../runner/search/points.js';
import { Search } from '../../runner/search/search.js';
import { stepsInWords } from '../../runner/search/wording.js';

function delivery(kind: Delivery['kind'], url: string, more: Partial<Delivery> = {}, name = {}): Delivery {
  return { kind, at: { method: 'GET', url, ...name }, count: 1, ofPage: true, phase: 0, ...more };
}

const RESPONSES = ['/a', '/b', '/c', '/d'].map((url) => delivery('response', url));
const on = (steps: Step[], url: string) => steps.some(({ at }) => at.url === url);

async function search(
  /** A number is a failed watch, with how long its bad frame lasted. */
  fails: (steps: Step[]) => boolean | number,
  call: Partial<ExploreCall>,
  session: (steps: Step[]) => Delivery[] = () => RESPONSES,
) {
  const observe = ({ script: { steps } }: Order): Observation => {
    const failure = fails(steps);
    const passed = !failure;
    const badFrame = typeof failure === 'number' ? { atMs: 0, durationMs: failure, count: 0, text: '' } : undefined;
    return {
      result: {
        outcome: passed ? 'passed' : 'check-failed',
        checks: [{ name: 'it holds', passed, badFrame }],
        shots: [],
      },
      revision: undefined,
      notes: { staged: steps.length, ranOut: false, pageErrors: [], deliveries: session(steps) },
    };
  };
  const journey = { id: 'j', title: 'j', namer: new Namer([session([])]), usualErrors: new Set(), immediate: [] };
  const made = new Search(
    [journey as unknown as Journey],
    { faults: ['delay'], depth: 1, budget: 100, seed: 1, quietMs: 500, ...call },
    { run: async (orders) => orders.map(observe) },
    { line: () => {}, status: () => {} },
  );
  await made.run();
  const { found, flaky } = made.suspects;
  return { found, flaky, tried: made.attempts.map(({ trial }) => stepsInWords(trial.steps)) };
}

test('a finding has only the steps that it needs, whichever schedule hit it first', async () => {
  const many = 'abcdefghijkl'.split('').map((name) => delivery('response', `/${name}`));
  const firstLengths = new Set<number>();
  for (let seed = 0; seed < 4; seed++) {
    const fails = (steps: Step[]) => on(steps, '/b') && on(steps, '/d');
    const { found, tried } = await search(fails, { depth: 4, budget: 300, seed }, () => many);

    expect(found.map(({ steps }) => steps.map(({ at }) => at.url).sort())).toEqual([['/b', '/d']]);
    firstLengths.add(tried[found[0]!.run - 1]!.split(' and ').length);
  }
  expect(Math.max(...firstLengths)).toBeGreaterThan(2);
});

test('one check on one stream is one finding', async () => {
  const session = [delivery('frame', '/a', { count: 9 }), delivery('request', '/a'), ...RESPONSES];
  const { found } = await search(
    (steps) => on(steps, '/a') || on(steps, '/c'),
    {},
    () => session,
  );

  expect(found.map(({ steps, alike }) => [stepsInWords(steps), alike.length])).toEqual([
    ['delaying the 9th frame on GET /a', 3],
    ['delaying the response to GET /c', 0],
  ]);
});

test('streams that differ only in a name are one stream', async () => {
  const urls = ['/api/chats/dinner/log', '/api/chats/lisbon/log', '/api/chats/lisbon/title', '/api/users/dinner/log'];
  const { found } = await search(
    (steps) => steps.length > 0,
    {},
    () => urls.map((url) => delivery('response', url)),
  );

  expect(found.map(({ steps }) => steps[0]!.at.url)).toEqual([urls[0], urls[2], urls[3]]);
});

test('one check under restarts is one finding, at whichever delivery', async () => {
  const { found } = await search((steps) => steps.length > 0, { faults: ['restart'] });

  expect(found.map(({ alike }) => alike.length)).toEqual([3]);
});

test('a failure that comes back four times in five is no finding', async () => {
  let runs = 0;
  const { found, flaky } = await search((steps) => on(steps, '/a') && ++runs !== 4, {});

  expect(found).toEqual([]);
  expect(flaky).toMatchObject([{ times: 4 }]);
});

test('a failure is no finding when the run with no fault fails too', async () => {
  await expect(search(() => true, {})).rejects.toThrow('fails by itself');
});

test('the same seed gives the same plan: every single step, then deeper, within the budget', async () => {
  const plan = async (seed: number) => (await search(() => false, { depth: 3, budget: 9, seed })).tried;
  const [first, again, other] = [await plan(1), await plan(1), await plan(2)];

  expect(first).toEqual(again);
  expect(new Set(first).size).toBe(9);
  expect(first.slice(0, 4)).toEqual(RESPONSES.map(({ at }) => `delaying the response to GET ${at.url}`));
  expect(other.slice(0, 4)).toEqual(first.slice(0, 4));
  expect(other).not.toEqual(first);
});

test('a second fault can hit traffic that only the first one causes', async () => {
  const session = (steps: Step[]) => (on(steps, '/c') ? [...RESPONSES, delivery('response', '/retry')] : RESPONSES);
  const { found } = await search((steps) => on(steps, '/c') && on(steps, '/retry'), { depth: 2, budget: 8 }, session);

  expect(found).toMatchObject([{ steps: [{ at: { url: '/c' } }, { at: { url: '/retry' } }] }]);
});

describe('a bad frame in the recovery from a freeze', () => {
  const recovery = ['/history', '/streams'].map((url) => delivery('response', url));
  const session = (steps: Step[]) => (steps.length > 0 ? [...RESPONSES, ...recovery] : RESPONSES);
  const findings = async (badMs: (steps: Step[]) => number) => {
    const { found } = await search((steps) => steps.length > 0 && badMs(steps), { faults: ['freeze'] }, session);
    return found.map(({ steps }) => steps.map(({ action, at }) => `${action} ${at.url}`));
  };

  test('that is brief is kept on screen by a delay, and is still one finding', async () => {
    expect(await findings((steps) => (on(steps, '/streams') ? 550 : 30))).toEqual([['freeze /a', 'delay /streams']]);
  });

  test('that is painted only now and then becomes a finding with that delay', async () => {
    let runs = 0;
    const badMs = (steps: Step[]) => (on(steps, '/streams') ? 550 : ++runs % 2 && 30);

    expect(await findings(badMs)).toEqual([['freeze /a', 'delay /streams']]);
  });

  test.each([
    ['lasts', 900],
    ['no delay prolongs', 30],
  ])('that %s gets no further step', async (_, ms) => {
    expect(await findings(() => ms)).toEqual([['freeze /a']]);
  });
});

test('points are what all baselines share, named without ids, counted as a barrier counts, and ordered', () => {
  const run = (id: string, extra: Delivery[]) => [
    delivery('response', '/app.js', { dull: true }),
    delivery('response', '/chats/new'),
    delivery('response', `/chats/${id}`, { phase: 1 }),
    delivery('response', '/v1/items/12'),
    delivery('response', '/v1/items/12', { dull: true }),
    ...[false, true, true, false].map((dull) => delivery('request', '/poll', { dull })),
    delivery('frame', '/model', { ofPage: false, terminal: true }, { service: 'model', terminal: true }),
    delivery('frame', '/events', { count: 5, wide: 2 }, { event: 'token' }),
    delivery('frame', '/events', { dull: true }, { event: 'ping' }),
    delivery('frame', '/events', { terminal: true }, { event: 'done' }),
    ...extra,
  ];
  const points = new Namer([run('QwErTy', [delivery('request', '/once')]), run('AsDfGh', [])]).shared();

  expect(points.map(({ kind, at }) => stepsInWords([{ action: 'delay', kind, at }]).slice(9))).toEqual([
    '`done` on GET /events',
    'the 5th `token` on GET /events',
    'the 3rd `token` on GET /events',
    '`token` on GET /events',
    'the 2nd response to GET /chats/*',
    'the response to GET /chats/new',
    'the response to GET /v1/items/*',
    'the request GET /poll',
    'the closing frame on GET /model of model',
    'the 4th request GET /poll',
  ]);
});
