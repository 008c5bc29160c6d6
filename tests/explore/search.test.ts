import { describe, expect, test } from 'vitest';
import type { Step } from '../../fixtures/schedule/schedule.js';
import { exitCodeOf } from '../../runner/explore/explore.js';
import { joinFindings } from '../../runner/search/join.js';
import type { Order } from '../../runner/search/runs.js';
import { headlineOf, stepsInWords } from '../../runner/search/wording.js';
import { ANSWERED, chat, WORKING } from '../oracles/runs.js';
import { delivery, on, RESPONSES, search, type Model } from './model.js';

const always = (steps: Step[]) => steps.length > 0;

test('a finding has only the steps that it needs, whichever schedule hit it first', async () => {
  const traffic = () => 'abcdefghijkl'.split('').map((name) => delivery('response', `/${name}`));
  const firstLengths = new Set<number>();
  for (let seed = 0; seed < 4; seed++) {
    const fails = (steps: Step[]) => on(steps, '/b') && on(steps, '/d');
    const { found, tried } = await search({ fails, traffic }, { depth: 4, budget: 300, seed, first: true });

    expect(found.map(({ steps }) => steps.map(({ at }) => at.url).sort())).toEqual([['/b', '/d']]);
    firstLengths.add(tried[found[0]!.run - 1]!.split(' and ').length);
  }
  expect(Math.max(...firstLengths)).toBeGreaterThan(2);
});

test('one check on one stream is one finding', async () => {
  const traffic = () => [delivery('frame', '/a', { count: 9 }), delivery('request', '/a'), ...RESPONSES];
  const { found } = await search({ fails: (steps) => on(steps, '/a') || on(steps, '/c'), traffic });

  expect(found.map(({ steps, alike }) => [stepsInWords(steps), alike.length])).toEqual([
    ['delaying the 1st frame on GET /a', 3],
    ['delaying the response to GET /c', 0],
  ]);
});

test('streams that differ only in a name are one stream', async () => {
  const urls = ['/api/chats/dinner/log', '/api/chats/lisbon/log', '/api/chats/lisbon/title', '/api/users/dinner/log'];
  const { found } = await search({ fails: always, traffic: () => urls.map((url) => delivery('response', url)) });

  expect(found.map(({ steps }) => steps[0]!.at.url)).toEqual([urls[0], urls[2], urls[3]]);
});

test('one check under restarts is one finding, at whichever delivery', async () => {
  const traffic = () => ['/a', '/b', '/c'].map((url) => delivery('response', url, {}, { method: 'POST' }));
  const { found } = await search({ fails: always, traffic }, { faults: ['restart'] });

  expect(found.map(({ alike }) => alike.length)).toEqual([2]);
});

describe('a failure that does not come back every time', () => {
  const every = (period: number, fails: boolean): Model => {
    let runs = 0;
    return { fails: (steps) => on(steps, '/a') && (runs++ % period === period - 1) === fails };
  };

  test('is a finding with its count, if it does in most runs', async () => {
    const { summary } = await search(every(5, false));

    expect(summary.findings).toMatchObject([{ times: 4, of: 5 }]);
    expect(headlineOf(summary)).toBe('1 finding (1 unsteady) in 4 scheduled runs');
    expect(exitCodeOf(summary)).toBe(1);
  });

  test('is made steady by longer holds, where they do that', async () => {
    const sometimes = every(5, false);
    const fails: Model['fails'] = (steps, order) => steps[0]?.until?.quietMs === 1500 || sometimes.fails!(steps, order);
    const { found } = await search({ fails });

    expect(found).toMatchObject([{ times: 5, steps: [{ until: { quietMs: 1500 } }] }]);
  });

  test('is only listed, after two more runs, if it was chance', async () => {
    let runs = 0;
    const { summary } = await search({ fails: (steps) => on(steps, '/a') && runs++ === 0 });

    expect(summary).toMatchObject({ findings: [], unconfirmed: [{ reason: 'It failed again in 0 of 2 runs.' }] });
    expect(exitCodeOf(summary)).toBe(0);
  });
});

test('--first confirms a suspect before it goes on, and passes over an accepted one', async () => {
  const model = { fails: (steps: Step[]) => on(steps, '/a') || on(steps, '/c') };
  const first = await search(model, { first: true });
  expect(first.summary).toMatchObject({ runs: 1, stopped: 'first', allRuns: 3 + 1 + 6 });

  const second = await search(model, { first: true, accepted: { [first.summary.findings[0]!.id!]: 'known' } });
  expect(second.summary).toMatchObject({ accepted: [{ reason: 'known' }], findings: [{ firstRun: 3 }] });
});

test('a journey that fails with no fault ends the search, and a plain test is skipped', async () => {
  const fails: Model['fails'] = (_, { spec }) => spec.id === 'broken';
  await expect(search({ fails, tests: [{ id: 'broken' }] })).rejects.toThrow('"broken" fails by itself, in 3 of 3');

  const { summary } = await search({ fails, tests: ['broken', 'sound'].map((id) => ({ id, plain: true })) });
  expect(summary).toMatchObject({ runs: 4, skipped: [{ title: 'broken', reason: expect.stringContaining('1 of 1') }] });
});

test('a failure is no finding when the test has begun to fail with no fault too', async () => {
  const worn = (): Model['fails'] => {
    let runs = 0;
    return () => ++runs > 3;
  };
  await expect(search({ fails: worn() })).rejects.toThrow('fails by itself');

  const { summary } = await search({ fails: worn(), tests: [{ id: 'plain', plain: true }] });
  expect(summary).toMatchObject({ findings: [], skipped: [{ reason: expect.stringContaining('--reset') }] });
});

test('a point that only a recorded run misses is still confirmed', async () => {
  const notes = ({ trial }: Order) => (trial.recorded ? { staged: 0 } : {});
  const { found } = await search({ fails: (steps) => on(steps, '/a'), notes });

  expect(found).toMatchObject([{ times: 5, of: 5 }]);
});

test('a race that a baseline and a control meet by chance is still found', async () => {
  let plainRuns = 0;
  const strikes = new Map<object, boolean>();
  const struck = ({ trial }: Order) => {
    const { steps } = trial;
    if (!strikes.has(trial)) strikes.set(trial, steps.length > 0 ? on(steps, '/a') : [2, 5].includes(++plainRuns));
    return strikes.get(trial)!;
  };
  const notes = (order: Order) => ({
    observation: chat(struck(order) ? [['h1: Chat', WORKING], ANSWERED] : [ANSWERED]),
  });
  const result = (order: Order) => {
    const name = order.trial.claim?.check;
    return name && struck(order) ? { outcome: 'check-failed' as const, checks: [{ name, passed: false }] } : {};
  };
  const { found } = await search({ notes, result }, { oracles: ['flicker'] });

  expect(found).toMatchObject([{ times: 5, control: { result: { outcome: 'passed' } } }]);
  expect(plainRuns).toBe(6);
});

test.for<[string, Model, string]>([
  ['no traffic', { traffic: () => [] }, 'No traffic that delay can happen to'],
  ['no sound test', { fails: () => true, tests: [{ id: 'a', plain: true }] }, 'No selected test passes by itself'],
  ['no fault that happens', { notes: () => ({ staged: 0 }) }, 'No fault could be made to happen'],
])('a search with %s is a wrong call, but not in a shard', async ([, model, message]) => {
  const { summary } = await search(model);

  expect(() => exitCodeOf(summary)).toThrow(message);
  expect(exitCodeOf({ ...summary, shard: { current: 1, total: 2, selection: '' } })).toBe(0);
});

test('a run can pass, throw, break an assumption, be discarded, or never come', async () => {
  const traffic = () => ['/a', '/b', '/c', '/d', '/e'].map((url) => delivery('response', url));
  const { summary } = await search({
    traffic,
    result: ({ trial: { steps, pageError } }) =>
      on(steps, '/c') ? { outcome: 'broken', reason: 'sorry' } : on(steps, '/b') && pageError ? thrown : {},
    notes: ({ trial: { steps } }) => ({
      pageErrors: ['usual', ...(on(steps, '/b') ? ['TypeError'] : [])],
      ranOut: on(steps, '/d'),
      staged: on(steps, '/e') ? 0 : steps.length,
    }),
  });

  expect(summary.tried.map(({ result }) => result).join()).toBe(
    'passed,failed,assumption,discarded,unreached,unreached',
  );
  expect(summary).toMatchObject({
    points: { total: 5, tried: 4, unreached: 1 },
    findings: [{ title: 'delaying the response to GET /b causes an uncaught TypeError' }],
    assumptions: [{ reason: 'sorry' }],
  });
});
const thrown = { outcome: 'check-failed' as const, checks: [{ name: 'no uncaught TypeError', passed: false }] };

test('a check that fails only once all is quiet is judged at once', async () => {
  const { summary } = await search({ fails: (_, { trial }) => !trial.immediate });

  expect(summary).toMatchObject({ findings: [], journeys: [{ immediate: ['it holds'] }] });
});

test('the same seed gives the same plan, with any number of workers, within the budget', async () => {
  const plan = async (seed: number, workers = 1) => (await search({ workers }, { depth: 3, budget: 9, seed })).tried;
  const [first, again, other] = [await plan(1), await plan(1, 4), await plan(2)];

  expect(first).toEqual(again);
  expect(new Set(first).size).toBe(9);
  expect(first.slice(0, 4)).toEqual(RESPONSES.map(({ at }) => `delaying the response to GET ${at.url}`));
  expect(other.slice(0, 4)).toEqual(first.slice(0, 4));
  expect(other).not.toEqual(first);
});

test('against the clock, a large suite is searched before all of it has had its baselines', async () => {
  const tests = Array.from({ length: 25 }, (_, index) => ({ id: `t${index}` }));
  const traffic = () => [delivery('frame', '/a', { terminal: true })];
  const { summary } = await search({ tests, traffic, fails: always }, { deadlineMs: 1e9, first: true });
  expect(summary).toMatchObject({ runs: 1, untriedTests: 15 });

  const late = await search({ tests }, { deadlineMs: 0 });
  expect(late.summary).toMatchObject({ allRuns: 0, stopped: 'time', untriedTests: 25 });
});

test('a second fault hits the recovery from a first before the unlikely single ones', async () => {
  const usual = [delivery('frame', '/c', { terminal: true }), ...['/x', '/y'].map((url) => delivery('request', url))];
  const many = Array.from({ length: 30 }, (_, index) => delivery('request', `/r${index}`));
  const traffic = (steps: Step[]) => [...usual, ...many, ...(on(steps, '/c') ? [delivery('response', '/retry')] : [])];
  const fails = (steps: Step[]) => on(steps, '/c') && on(steps, '/retry');
  const { found } = await search({ fails, traffic }, { depth: 2, budget: 13 });

  expect(found).toMatchObject([{ steps: [{ at: { url: '/c' } }, { at: { url: '/retry' } }] }]);
});

describe('a bad frame in the recovery from a freeze', () => {
  const recovery = ['/history', '/streams'].map((url) => delivery('response', url));
  const traffic = (steps: Step[]) => [delivery('frame', '/a'), ...(steps.length > 0 ? recovery : [])];
  const findings = async (badMs: (steps: Step[]) => number) => {
    const { found } = await search(
      { fails: (steps) => steps.length > 0 && badMs(steps), traffic },
      { faults: ['freeze'] },
    );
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

test('what needs DevTools, or a server that can be stopped, is left out and listed', async () => {
  const { summary, orders } = await search(
    { tests: [{ id: 'j', browserName: 'firefox' }], notes: () => ({ restartable: [] }) },
    { faults: ['delay', 'hide', 'freeze', 'restart'], oracles: ['flicker', 'errors'] },
  );

  expect(new Set(orders.flatMap(({ trial }) => trial.steps.map(({ action }) => action)))).toEqual(new Set(['delay']));
  expect(summary.leftOut!.map(({ title }) => title).join()).toBe(
    'the hide fault,the freeze fault,the flicker oracle,the restart fault',
  );
});

test('shards add up, and a cause that two of them found is one finding', async () => {
  const shard = async (id: string, ...urls: string[]) =>
    (await search({ tests: [{ id }], fails: (steps) => urls.some((url) => on(steps, url)) })).summary;
  const joined = joinFindings([await shard('one', '/a'), await shard('two', '/a', '/b')]);

  expect(joined).toMatchObject({ runs: 8, points: { total: 8, tried: 8 } });
  expect(joined.findings).toMatchObject([
    { test: 'one', alike: [expect.stringContaining('in "two"')] },
    { test: 'two', firstRun: 6 },
  ]);
});
