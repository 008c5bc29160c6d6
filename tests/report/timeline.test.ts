import fc from 'fast-check';
import { expect, test } from 'vitest';
import { timeline } from '../../runner/report/timeline/index.js';
import { isMoment, rowsOf } from '../../runner/report/timeline/moments.js';
import { HELD } from '../support/results.js';

const request = (atMs, label, more = {}) => ({
  lane: 'backend',
  kind: 'request',
  atMs,
  endMs: atMs + 0.5,
  label,
  ...more,
});
const hold = (atMs, endMs) => ({ lane: 'gateway', kind: 'hold', atMs, endMs, label: HELD, endedBy: 'release' });
const labels = (events) => rowsOf(events).map((row) => (isMoment(row) ? row.event.label : row.omitted));

test('a long stretch of traffic is folded, but not what overtook a hold', () => {
  const session = Array.from({ length: 20 }, (_, index) => request(10 + index, `GET /${index}`));
  Object.assign(session[9], { overtook: HELD });

  expect(labels([hold(5, 50), ...session])).toEqual([
    HELD,
    'GET /0',
    'GET /1',
    'GET /2',
    6,
    'GET /9',
    8,
    'GET /18',
    'GET /19',
    HELD,
  ]);
});

test('a request that the gateway stopped is not drawn as reaching its server', () => {
  const events = [request(1, 'GET /refused', { forwarded: 'never' }), request(2, 'GET /held', { forwarded: 'late' })];

  expect(rowsOf(events as any)).toMatchObject([{ event: { label: 'GET /held' }, edge: 'end' }]);
});

test('a poll is one row with a count', () => {
  const polls = Array.from({ length: 30 }, (_, index) => request(index, 'GET /poll'));

  expect(rowsOf(polls as any)).toMatchObject([{ times: 30 }]);
});

test('two polls that take turns are a row each, until a hold comes between', () => {
  const polls = Array.from({ length: 8 }, (_, index) => request(index * 10, `GET /${index % 2}`));

  expect(labels([...polls, hold(35, 36)])).toEqual(['GET /0', 'GET /1', HELD, HELD, 'GET /0', 'GET /1']);
});

test('many steps in a row are one', () => {
  const steps = Array.from({ length: 20 }, (_, index) => [
    { ...hold(index, index + 0.1), endedBy: 'step' },
    { lane: 'backend', kind: 'frames', atMs: index + 0.2, label: HELD, count: 1 },
  ]);

  expect(rowsOf(steps.flat() as any)).toMatchObject([{ edge: 'start' }, { edge: 'end', times: 20 }, { edge: 'whole' }]);
});

test('an id in a path is short in the picture, and whole in the text', () => {
  const id = '3f7d0d21-4675-4136-8942-47989b69f36f';
  const events = [request(1, `GET /conversation-summaries-v2/${id}/events`)];

  const [picture, text] = timeline({ schema: 1, durationMs: 2, events } as any).source.split('as text');

  expect(picture).toContain('GET /conversation-summaries-v2/3f7d…/events');
  expect(text).toContain(id);
});

test('a very long run is drawn around its first failure', () => {
  const holds = Array.from({ length: 500 }, (_, index) => hold(index * 10, index * 10 + 5));
  const check = (atMs, label) => ({ lane: 'tab', kind: 'check', atMs, label, failed: true });

  const drawn = labels([...holds, check(2507, 'first'), check(9000, 'last')]);

  expect(drawn.length).toBeLessThan(70);
  expect(drawn.indexOf('first')).toBeGreaterThan(40);
  expect(drawn.at(-1)).toBe('last');
});

test('any events give rows in order of time, with every failed check, and a picture', () => {
  const kinds = ['request', 'frames', 'down', 'exit', 'hold', 'fault', 'navigation', 'freeze', 'check', 'bad-frame'];
  const event = fc.record(
    {
      lane: fc.constantFrom('tab', 'gateway', 'backend', 'service:model'),
      kind: fc.constantFrom(...kinds),
      atMs: fc.nat(3000),
      label: fc.constantFrom('a', 'b', 'GET /c.js'),
      endMs: fc.nat(3000),
      failed: fc.boolean(),
      overtook: fc.constant('a'),
    },
    { requiredKeys: ['lane', 'kind', 'atMs', 'label'] },
  );
  const failedChecks = (events) => events.filter(({ kind, failed }) => kind === 'check' && failed);

  fc.assert(
    fc.property(fc.array(event, { maxLength: 150, size: 'max' }), (events: any[]) => {
      const moments = rowsOf(events).filter(isMoment);
      const times = moments.map(({ atMs }) => atMs);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
      const drawn = moments.flatMap((moment) => Array(moment.times).fill(moment.event));
      expect(failedChecks(drawn)).toHaveLength(failedChecks(events).length);
      expect(timeline({ schema: 1, durationMs: 3000, events }).source).not.toMatch(/NaN|undefined|Infinity/);
    }),
    { seed: 1, numRuns: 30 },
  );
});
