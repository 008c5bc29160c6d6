import { expect, test } from 'vitest';
import type { Violation } from '../../core/properties/violation.js';
import { exitCodeOf } from '../../runner/explore/explore.js';
import { lingerOf } from '../../runner/search/experiment.js';
import { summarize } from '../../runner/search/summarize.js';
import { coverageOf } from '../../runner/search/wording.js';
import { Run } from '../core/runs.js';
import { search } from './model.js';

const clicks = [['/a', '/b'], ['/c'], ['/d', '/e', '/f']];
const findingsOf = (made: Awaited<ReturnType<typeof search>>) => summarize(made, [], { allRuns: made.trials.length });

test('a correct app costs one calm run, and one with every answer late', async () => {
  const made = await search({ one: { clicks } });

  expect(made.trials.map(({ steps }) => steps.length)).toEqual([0, 6]);
  expect(findingsOf(made).points).toMatchObject({ total: 6, tried: 6 });
  expect(exitCodeOf(findingsOf(made))).toBe(0);
});

test('a worker has a test of its own while there are any, and then shares the runs of another', async () => {
  const long = { clicks: [['/pay', '/a'], ['/b']] };
  const { trials } = await search({ long, short: { clicks: [] } }, { faults: ['delay', 'overtake', 'repeat'] });

  expect(trials.slice(0, 2)).toMatchObject([{ test: 'long' }, { test: 'short', beside: ['long'] }]);
  expect(trials).toContainEqual(expect.objectContaining({ test: 'long', beside: ['long'] }));
});

test('a search that stops before `leave` says that this is all that a test lacks', async () => {
  const made = await search({ one: { clicks }, two: { clicks: [['/g']] } }, { faults: ['delay', 'leave'], budget: 1 });

  expect(findingsOf(made).untriedTests).toBeGreaterThan(0);
  expect(coverageOf(findingsOf(made)).join()).toMatch(/of which 1 had every fault but leave/);
});

test('the slow user who is to explain a wrong reload is slow before that reload too', () => {
  const trace = new Run('Milk').act().show('Tea').end();
  const wrong = { oracle: 'reload', subject: { moment: 'reloaded' }, atMs: Infinity } as Violation;

  expect(lingerOf({ trace, symptoms: [wrong] })).toEqual({ end: 0, reloaded: expect.any(Number) });
});

test('a cold server is warmed before anything is judged', async () => {
  const made = await search({ one: { clicks, coldRuns: 2 } });

  expect(made.trials.map(({ steps }) => steps.length)).toEqual([0, 0, 0, 6]);
});

test('a test that fails once by chance is still searched at the pace of a person', async () => {
  const made = await search({ one: { clicks, unluckyRun: 1 } });

  expect(made.trials.map(({ paced }) => paced)).toEqual([true, undefined, true, true]);
});

test('a failure is narrowed down to its one step, and confirmed five times', async () => {
  const { found } = await search({ one: { clicks, effects: { '/e': 'loses a row' } } });

  expect(found).toMatchObject([{ fault: 'delaying the response to GET /e', times: 5, isKeepable: true }]);
});

test('a hold that the test cannot bear hides nothing else', async () => {
  const made = await search({ one: { clicks, effects: { '/a': 'cannot be borne', '/b': 'loses a row' } } });

  expect(made.found.map(({ fault }) => fault)).toEqual(['delaying the response to GET /b']);
  expect(findingsOf(made)).toMatchObject({ discarded: 1, points: { tried: 5 } });
});

test('a step that another fault kept from happening gets a run without that', async () => {
  const made = await search({ one: { clicks, effects: { '/a': 'spares the later answers', '/e': 'loses a row' } } });

  expect(made.found.map(({ fault }) => fault)).toEqual(['delaying the response to GET /e']);
  expect(made.ledger.unreached).toEqual([]);
});

test('a restart of what cannot be restarted is listed, and never tried', async () => {
  const made = await search({ one: { clicks, restartable: ['model'] } }, { faults: ['restart'] });

  expect(made.trials).toHaveLength(1);
  expect([...made.leftOut.values()]).toMatchObject([{ title: 'the restart of app' }]);
});

test('noise costs one more calm run, and is no finding', async () => {
  const made = await search({ one: { clicks, tip: (run) => `Tip ${'abcdefgh'[run]}` } });

  expect(made.found).toEqual([]);
  expect(made.trials.map(({ steps }) => steps.length)).toEqual([0, 6, 0]);
});

test('to accept one finding hides no other of the same delivery, and an id that matches none is listed', async () => {
  const app = { clicks: [['/pay']], effects: { '/pay': 'loses a row and pays twice' as const } };
  const { found } = await search({ one: app });
  expect(found.map(({ script }) => script.claim!.oracle)).toEqual(['ending', 'writes']);

  const again = await search({ one: app }, { accepted: { [found[0]!.id]: 'known', '000000-000000': 'old' } });
  expect(again.found.filter((one) => !again.cases.isAccepted(one)).map(({ id }) => id)).toEqual([found[1]!.id]);
  expect(coverageOf({ ...findingsOf(again), unmatched: ['000000-000000'] }).join()).toMatch(
    /accepted id 000000-000000.*remove its line/,
  );
});

test('a test that writes to another machine runs once, and the search is no clean result', async () => {
  const apps = { pays: { clicks, remoteWrites: ['pay.example.test'] }, reads: { clicks } };
  const made = await search(apps);
  const findings = findingsOf(made);

  expect(made.trials.filter(({ test: name }) => name === 'pays')).toHaveLength(1);
  expect(findings.skipped![0]!.reason).toMatch(/pay\.example\.test[^]*--block-remote.*--allow-remote/);
  expect(coverageOf(findings)[0]).toMatch(/^Searched 1 of 2 tests: 1 could not be searched/);
  expect([exitCodeOf(findings), exitCodeOf(findings, true)]).toEqual([3, 0]);
  expect(exitCodeOf(findingsOf(await search(apps, { allowRemote: true })))).toBe(0);
});

test('tests that skip themselves make a search partial only if they are most', async () => {
  const findings = findingsOf(await search({ one: { clicks }, two: { clicks } }));

  expect([2, 3].map((selfSkipped) => exitCodeOf({ ...findings, selfSkipped }))).toEqual([0, 3]);
});

test('a budget ends the search, and the next goes on from there', async () => {
  const apps = { one: { clicks }, two: { clicks } };
  const settled = new Set<string>();
  const first = await search(apps, { budget: 1 }, settled);
  expect([first.stopped, exitCodeOf(findingsOf(first))]).toEqual(['budget', 3]);

  const second = await search(apps, {}, settled);
  expect(second.ledger.runs.map(({ test: name }) => name)).toEqual(['two']);
  expect(findingsOf(second).points).toMatchObject({ total: 12, tried: 12 });
});

test('with more time, mild faults come first, then harsh ones, and pairs last', async () => {
  const { trials } = await search(
    { one: { clicks: [['/a'], ['/b']] } },
    { faults: ['delay', 'lose'], depth: 2, thorough: true },
  );
  const runs = trials.slice(1).map(({ steps }) => steps.map(({ action }) => action).join());

  expect(runs.slice(0, 3)).toEqual(['delay,delay', 'lose', 'lose']);
  expect(runs.slice(5).every((run) => run.includes(','))).toBe(true);
  expect(runs.length).toBeGreaterThan(5);
});
