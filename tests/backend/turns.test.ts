import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Turns } from '../../server/system/turns.js';

test('work with one key waits for the work before it, even if that fails, and no other work waits', async () => {
  const [turns, log] = [new Turns<string>(), [] as string[]];
  const work = (name: string) => async () => {
    log.push(`${name} begins`);
    await setImmediate();
    log.push(`${name} ends`);
    if (name === 'a1') throw new Error(name);
  };
  const results = await Promise.allSettled(['a1', 'a2', 'b1'].map((name) => turns.take(name[0]!, work(name))));

  expect(log.slice(0, 3)).toEqual(['a1 begins', 'b1 begins', 'a1 ends']);
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'fulfilled']);
});
