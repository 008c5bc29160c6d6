// A write that reaches its server in the middle of that server's work for another.
import { expect, test } from 'vitest';
import { batchesOf } from '../../core/plan/tries.js';
import { line, Run, verdict } from './runs.js';

const adding = () => new Run('Dinner').act('typing', { typed: 'Garden party' }).act();
const WRITE = { sent: 'title=Garden%20party' };
const calm = adding()
  .ask('POST', '/chats', WRITE)
  .show('Dinner', 'Garden party')
  .act()
  .ask('DELETE', '/agent', { endMs: 9000 })
  .ask('POST', '/archive', { ofPage: false })
  .show(line('Dinner'), line('Garden party'))
  .end();

test("what was typed is held until the next action's server is in a call of its own", () => {
  const batches = batchesOf(calm, [calm], { faults: ['overtake'], quietMs: 500, suite: [], minds: false });

  expect(batches.filter(({ steps }) => steps[0]!.amid).map(({ steps }) => steps)).toMatchObject([
    [
      { action: 'overtake', kind: 'request', at: { url: '/chats' } },
      { action: 'delay', kind: 'response', at: { url: '/archive' } },
    ],
  ]);
});

test('any outcome is right, but for the loss of what the server has accepted', () => {
  const ending = (status: number, ...page: Parameters<Run['show']>) =>
    verdict(
      adding()
        .ask('POST', '/chats', { ...WRITE, status, endMs: 9000 })
        .fault({ user: 'early', reorders: true, interleaves: true })
        .act('click', { early: true })
        .ask('DELETE', '/agent')
        .show()
        .show(...page)
        .end(),
      [calm],
    );

  expect(ending(201, line('Dinner'), 'Garden party')).toEqual([]);
  expect(ending(201, 'Dinner', 'Garden party')).toEqual([]);
  expect(ending(404, line('Dinner'))).toEqual([]);
  expect(ending(201, line('Dinner'))).toEqual(['ending missing Garden party']);
});
