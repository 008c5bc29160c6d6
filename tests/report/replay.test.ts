import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ReportFiles } from '../../runner/report/files.js';
import { anchorsOf, sharedTime, timeOn } from '../../runner/report/replay/clock.js';
import { Replay } from '../../runner/report/replay/replay.js';
import { createProject } from '../support/project.js';
import { BLUE, evidenceIn, GREY, RED } from '../support/results.js';

const hold = (label, atMs, endMs) => ({ lane: 'gateway', kind: 'hold', label, atMs, endMs, endedBy: 'release' });
const file = (events, durationMs = 9000): any => ({ schema: 1, durationMs, events });

test('steps pair up whatever their ids, past one that only one side has, and the faster side waits', () => {
  const before = file([hold('done on GET /runs/a1', 100, 500)]);
  const after = file([hold('GET /optional', 50, 60), hold('done on GET /runs/b2', 300, 350)]);

  const anchors = anchorsOf(before, after);

  expect(anchors.slice(1, 3)).toEqual([
    { before: 100, after: 300, shared: 300 },
    { before: 500, after: 350, shared: 700 },
  ]);
  expect(timeOn(anchors, 'after', sharedTime(anchors, 'before', 120))).toBeCloseTo(320);
  expect(timeOn(anchors, 'after', sharedTime(anchors, 'before', 499))).toBeLessThan(350);
});

test('any time of a run is found again on the shared clock', () => {
  const events = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(4000), fc.nat(4000)), { maxLength: 8 });
  const fileOf = (all) => file(all.map(([label, atMs, ms]) => hold(label, atMs, atMs + ms)));
  fc.assert(
    fc.property(events, events, fc.nat(9000), (before, after, atMs) => {
      const anchors = anchorsOf(fileOf(before), fileOf(after));
      for (const side of ['before', 'after'] as const)
        expect(timeOn(anchors, side, sharedTime(anchors, side, atMs))).toBeCloseTo(atMs, 1);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.for<[string, object, Record<number, number[]>, number | undefined]>([
  ['a screen that was still on its way', { atMs: 400 }, { 100: GREY, 450: RED }, 1],
  ['nothing that the next action caused', { atMs: 490 }, { 100: RED, 530: BLUE }, 0],
  ['a flash that was recorded', { atMs: 200, durationMs: 60 }, { 100: GREY, 240: RED, 290: BLUE }, 1],
  ['no healthy screen for a flash that was not', { atMs: 200, durationMs: 20 }, { 100: GREY, 240: BLUE }, undefined],
])('the wrong moment shows %s', ([, seen, screens, index]) => {
  const made = evidenceIn(createProject({}).dir);
  const files = new ReportFiles(made.dir);
  const own = { timeline: made.timeline([hold('x', 50, 500)]), recording: made.recording(screens) };
  const before = made.failed({ ...own, checks: [{ name: 'rows', passed: false, seen }] });

  const replay = new Replay(files, { before, after: made.passed(own) } as any);

  expect(replay.screenAt('before', replay.wrong!.atMs)?.src).toBe(files.screens(own.recording, 0)[index ?? -1]?.src);
});
