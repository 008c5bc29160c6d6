import assert from 'node:assert';
import { expect as playwrightExpect } from '@playwright/test';
import { describe, expect, test } from 'vitest';
import { whyBroken } from '../../fixtures/evidence/broken.js';
import { whyItCannotFail } from '../../fixtures/evidence/empty-check.js';
import type { Load } from '../../fixtures/record.js';
import type { TimelineKind } from '../../server/model/timeline.js';
import { failed, fault, judged, passed, type Parts } from './runs.js';

/** A barrier holds from 100 to 200 ms, and the check is made at 300 ms. */
const STAGED = { timeline: [fault('hold', 100, 200)], armed: [{ label: 'holdFrame()', reachedAtMs: 100 }] };
const MISSED = { timeline: [], armed: [{ label: 'holdFrame()' }] };
const NO_FAULT = { timeline: [], armed: [] };

/** The reasons of a proven scenario that was changed by `before` and `after`, each with its side. */
function reasons(before: Parts, after: Parts | Parts[] = {}) {
  const sides = {
    before: [judged({ ...STAGED, checks: [failed(300)], ...before })],
    after: [after].flat().map((parts) => judged({ ...STAGED, checks: [passed(300)], ...parts })),
  };
  return (['before', 'after'] as const)
    .flatMap((side) => sides[side].map((run) => [side, whyBroken(run, { ...sides, side })]))
    .flatMap(([side, reason]) => (reason ? `${side}: ${reason}` : []))
    .join('\n');
}

const load = (kind: Load['kind'], url: string, failure?: string, atMs = 50) => ({ kind, url, failure, atMs });
const loads = (...list: Load[]) => ({ loads: list });
const throws = (atMs: number, text = 'TypeError: no row a1') => ({ uncaught: [{ text, atMs }] });
const never = (armedAtMs: number) => ({ unreached: [{ armedAtMs, message: 'Barrier never reached' }] });
const EARLY = /^before: The check "it holds" .* before any fault took effect/;
const ONLY_AFTER = { timeline: [fault('hold', 20, 30), fault('hold', 100, 200)] };

const BROKEN: Record<string, [RegExp, Parts, (Parts | Parts[])?]> = {
  'a backend that died, whatever failed first': [/^before: It died/, { mishaps: ['It died'], strayError: 'x' }],
  'an error outside the checks': [/^before: no button$/, { strayError: 'no button' }],
  'a click that hangs, not its barrier': [
    /^before: Click x never finished\. Check that its element/,
    { strayError: 'Barrier never reached', stuckAction: 'Click x', ...never(0) },
  ],
  'a click that waits for a hold': [
    /never finished\. This fault was still in force: the hold/,
    { strayError: 'Test timeout', stuckAction: 'Click x', timeline: [fault('hold', 100)] },
  ],
  'a barrier that was armed before the failed check and never reached': [/^before: Barrier never/, never(250)],
  'a barrier that after never reached': [/^after: Barrier never/, {}, never(400)],
  'a check that was not awaited': [/^after: The test ended before the check "c"/, {}, { unawaited: ['c'] }],
  'a watch in a frozen tab': [/^after: .*tab\.thaw\(\)/, {}, { blindWatches: [{ label: 'p', away: 'frozen' }] }],
  'a guard with no check': [/^before: This guard made no check/, { guard: true, checks: [] }],

  ...Object.fromEntries(
    (['hold', 'fault', 'down', 'freeze', 'hide', 'offline'] as TimelineKind[]).map((kind) => [
      `a check that fails ahead of a ${kind}`,
      [EARLY, { armed: [], timeline: [fault(kind, 400)] }, { armed: [], timeline: [fault(kind, 400)] }],
    ]),
  ),
  'an early failure, though a later check fails too': [EARLY, { checks: [failed(50), failed(300)] }],
  'an early failure that keeps before from arming anything': [EARLY, NO_FAULT, { checks: [passed(50)] }],
  'an early failure, with an optional barrier that after reaches later': [EARLY, MISSED, { checks: [passed(50)] }],
  'a bad frame that healed before the hold': [EARLY, { checks: [failed(300, [10, 20])] }],
  'a bad frame from before the click that was held': [EARLY, { checks: [failed(300, [10, 290])], actionsAtMs: [90] }],
  'a bad frame from before the freeze': [EARLY, { checks: [failed(300, [90, 200])], timeline: [fault('freeze', 100)] }],

  'a barrier that neither side reaches': [/^before: No fault took effect.*holdFrame\(\).*\nafter: /, MISSED, MISSED],
  'a guard whose barrier neither side reaches': [/No fault/, { ...MISSED, guard: true, checks: [passed(9)] }, MISSED],

  'a 5xx page on both sides': [
    /^before: .*the page \/ failed \(status 503\)\. .*\nafter: /,
    loads(load('page', '/', 'status 503')),
    loads(load('page', '/', 'status 503')),
  ],
  'a 5xx page on a side that no fault reaches': [
    /^after: The app never came up/,
    {},
    { ...MISSED, ...loads(load('page', '/', 'status 500', 250)) },
  ],
  ...Object.fromEntries(
    (['page', 'document', 'script', 'stylesheet'] as const).map((kind) => [
      `a ${kind} that only after can load`,
      [/^before: .*loads on the other side/, loads(load(kind, '/a', 'status 404')), loads(load(kind, '/a'))],
    ]),
  ),
  'a missing bundle with another hash': [
    /^before: The app never came up/,
    loads(load('script', '/assets/index-BxKqzPwa.js', 'status 404')),
    loads(load('script', '/assets/index-C_9dk-3f.js')),
  ],
  'a missing bundle, after a restart that only cleaned up': [
    /^before: The app never came up/,
    {
      actionsAtMs: [30],
      timeline: [fault('down', 10, 20), ...STAGED.timeline],
      ...loads(load('script', '/a.js', 'status 404')),
    },
    loads(load('script', '/a.js')),
  ],
  'a script that fails while traffic is only held': [
    /^after: The app never came up/,
    loads(load('script', '/a.js')),
    loads(load('script', '/a.js', 'net::ERR_FAILED', 150)),
  ],

  'a check that after never made': [/^after: It never made the check "it holds"/, {}, { checks: [passed(300, 'b')] }],
  'a second check of the same name that after never made': [
    /^after: It never made the check/,
    {
      checks: [
        { ...passed(250), line: 5 },
        { ...failed(300), line: 7 },
      ],
    },
    { checks: [{ ...passed(250), line: 5 }] },
  ],
  'a fix that throws in every run, with other ids': [
    /^after: .*TypeError: no row a1\n.*allowPageErrors/,
    {},
    [throws(250), throws(150, 'TypeError: no row b7')],
  ],
  'a fix that throws before it sends what the barrier waits for': [
    /^after: .*TypeError/,
    {},
    { ...MISSED, ...throws(9) },
  ],
};

const HONEST: Record<string, [Parts, (Parts | Parts[])?]> = {
  'a check after the fault': [{}],
  'a check during a hold': [{ checks: [failed(150)] }, { checks: [passed(150)] }],
  'no fault at all': [NO_FAULT, NO_FAULT],
  'a barrier that was armed after the failed check': [never(350)],
  'a guard with an expect and no check': [{ guard: true, checks: [], assertions: 1 }],
  'an optional barrier that only before reaches': [{}, MISSED],
  'an optional barrier that only after reaches': [MISSED],
  'one that only after reaches, ahead of a barrier that both reach': [
    { checks: [failed(50)] },
    { ...ONLY_AFTER, armed: [{ label: 'retry', reachedAtMs: 20 }, ...STAGED.armed], checks: [passed(50)] },
  ],
  'a bad frame that the held click began': [{ checks: [failed(300, [95, 105])], actionsAtMs: [10, 90, 250] }],
  'a script that fails on both sides': [loads(load('script', '/a', 'x')), loads(load('script', '/a', 'x'))],
  'a script that only before asks for': [loads(load('script', '/a.js', 'x')), loads(load('script', '/b.js'))],
  'a script that the fault breaks': [loads(load('script', '/a', 'x', 250)), loads(load('script', '/a'))],
  'a page that a hold on the server breaks': [loads(load('page', '/', 'status 504', 150)), loads(load('page', '/'))],
  'a script that a deploy under an open tab removes': [
    { actionsAtMs: [5], timeline: [fault('down', 20, 30)], ...loads(load('script', '/a', 'x')) },
    loads(load('script', '/a')),
  ],
  'a page that a crash breaks before any is open': [
    { actionsAtMs: [30], timeline: [fault('down', 10, 20)], ...loads(load('page', '/', 'status 500')) },
    loads(load('page', '/')),
  ],
  'a page that loads at the second try': [loads(load('page', '/', 'status 503', 10), load('page', '/'))],
  'a 5xx in a frame on both sides': [
    loads(load('document', '/ad', 'status 500')),
    loads(load('document', '/ad', 'status 500')),
  ],
  'a 5xx page as the bug of a spec with no fault': [
    { ...NO_FAULT, ...loads(load('page', '/', 'status 500')) },
    NO_FAULT,
  ],
  'an after that fails an earlier check and stops': [{}, { checks: [{ ...failed(250), name: 'b' }] }],
  'a loop of checks over fewer rows after': [
    {
      checks: [
        { ...passed(250), line: 5 },
        { ...failed(300), line: 5 },
      ],
    },
    { checks: [{ ...passed(250), line: 5 }] },
  ],
  'an error that before has too, at any time': [throws(10, 'TypeError: no row z9'), throws(250)],
  'an error in only some runs of after': [{}, [throws(250), {}]],
  'an error ahead of the fault, or past the check': [
    {},
    { uncaught: [...throws(50).uncaught, ...throws(350).uncaught] },
  ],
};

test.each(Object.entries(BROKEN))('broken: %s', (_, [reason, before, after]) => {
  expect(reasons(before, after)).toMatch(reason);
});

test.each(Object.entries(HONEST))('honest: %s', (_, [before, after]) => expect(reasons(before, after)).toBe(''));

describe('a check that makes no call of a matcher', () => {
  const flawOf = (fn: () => unknown) => whyItCannotFail(fn, fn(), 0);
  const rows: number[] = [];
  const helper = () => assert.ok(true);

  test.each<[() => unknown, string]>([
    [() => null, 'returns null'],
    [() => rows.length, 'returns 0'],
    [() => '', "returns ''"],
    [() => NaN, 'returns NaN'],
    [() => {}, 'returns nothing'],
    [() => ({ getByRole: 1 }), 'returns a locator'],
    [() => playwrightExpect(1), 'no matcher'],
    [() => playwrightExpect(1).not, 'no matcher'],
    [() => playwrightExpect.poll(() => 1), 'no matcher'],
    [() => Reflect.get(playwrightExpect(1), 'toBeTruthy'), 'without calling'],
  ])('%s cannot fail', (fn, flaw) => expect(flawOf(fn)).toContain(flaw));

  test.each([
    ['async () => { expect(await shown()); }', 'no matcher'],
    ['() => { (0, _holdframe.expect)(row).toBeVisible; }', 'without calling'],
    ['function () { /* assert(later) */ text === "Hello"; }', 'returns nothing'],
  ])('nor can %s', (source, flaw) => {
    const fn = Object.assign(() => {}, { toString: () => source });
    expect(flawOf(fn)).toContain(flaw);
  });

  test.each<() => unknown>([
    () => true,
    () => assert.equal(1, 1),
    () => helper(),
    () => /a/.exec('a'),
    () => rows.forEach((row) => expect(row).toBe(1)),
  ])('%s can', (fn) => expect(flawOf(fn)).toBeUndefined());
});
