import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Barrier } from '../../server/session/barriers/types.js';
import { createRig, event, NDJSON, SSE } from './rig.js';

const TOKENS = ['data: ', 'event: x', 'id: 1', ':', 'a', 'é', '😀', '{}', '\uFEFF', '\n', '\r', '\r\n', '\n\n', '\r\r'];
const TYPES = [SSE, NDJSON, { 'content-type': 'application/json' }, { 'content-type': 'text/plain' }];

const move = fc.oneof(
  { weight: 3, arbitrary: fc.record({ do: fc.constant('write' as const), n: fc.integer({ min: 1, max: 30 }) }) },
  fc.record({ do: fc.constantFrom('hold', 'hold all', 'step', 'split', 'release', 'pace'), n: fc.nat(50) }),
  fc.record({ do: fc.constantFrom('hold', 'step', 'split'), n: fc.nat(50) }),
);

test('for any stream, chunking and sequence of actions, the bytes out equal the bytes in', async () => {
  const { gateway, stream, aborts, roundTrip } = await createRig();
  const done = { step: 0, split: 0, release: 0, pace: 0 };
  let run = 0;
  const tokens = fc.array(fc.constantFrom(...TOKENS), { minLength: 20, maxLength: 120 });
  const property = fc.asyncProperty(
    fc.constantFrom(...TYPES),
    tokens,
    fc.array(move, { minLength: 10, maxLength: 50 }),
    async (type, parts, moves) => {
      const url = `/stream/${run++}`;
      const bytes = Buffer.from(parts.join(''));
      const { client, server } = await stream(url, type);
      const barriers: Barrier[] = [];
      const splits = new Map<Barrier, number>();
      let written = 0;
      for (const { do: action, n } of moves) {
        const holding = barriers.filter(({ held }) => held > 0);
        const barrier = holding[n % holding.length];
        if (action === 'write') {
          await new Promise((resolve) => server.write(bytes.subarray(written, (written += n)), resolve));
          await new Promise(setImmediate);
        } else if (action === 'hold' || action === 'hold all') {
          barriers.push(gateway.holdFrame({ url, nth: 1 + (n % 3) }, { all: action === 'hold all' }));
        } else if (barrier) {
          if (action === 'step') await barrier.step();
          else if (action !== 'split') await barrier.release({ gapMs: action === 'pace' ? 1 : 0 });
          else {
            const at = (splits.get(barrier) ?? 0) + 1 + (n % 4);
            splits.set(barrier, at);
            // An offset outside the frame, or in the part of it that is out, is refused and must change nothing.
            await barrier.split(at).catch((error: Error) => expect(error.message).toContain('would not divide'));
          }
          done[action]++;
        }
      }
      const holding = barriers.some(({ held }) => held > 0);
      if (holding) await roundTrip();
      const before = client.size;
      server.end(bytes.subarray(written));
      if (holding) {
        await roundTrip();
        expect([client.size, client.response!.complete]).toEqual([before, false]);
      }
      for (const barrier of barriers) await barrier.disarm();
      expect(await client.closed).toBe('end');
      expect(client.bytes.toString('hex')).toBe(bytes.toString('hex'));
    },
  );
  await fc.assert(property, { seed: 20_261, numRuns: 200 });
  expect(aborts).toEqual([]);
  for (const count of Object.values(done)) expect(count).toBeGreaterThan(20);
});

test('65,535 numbered frames arrive whole and in order, and none before its barrier lets it', async () => {
  const { gateway, stream, roundTrip } = await createRig();
  const { client, server } = await stream();
  const frames = Array.from({ length: 65_535 }, (_, n) => event({ n, word: 'é'.repeat(n % 7) }));
  const BLOCK = 257;
  const offsets = [0];
  for (const frame of frames) offsets.push(offsets.at(-1)! + Buffer.byteLength(frame));
  const expectExactly = async (size: number) => {
    while (client.size < size) await roundTrip();
    await roundTrip();
    expect(client.size).toBe(size);
  };
  let previous: Barrier | undefined;
  for (let start = 0, turn = 0; start < frames.length; start += BLOCK, turn++) {
    const barrier = gateway.holdFrame({ json: ({ n }) => n >= start + (turn % 200) }, { all: turn % 5 === 0 });
    const block = Buffer.from(frames.slice(start, start + BLOCK).join(''));
    for (let at = 0; at < block.length; at += 1009) server.write(block.subarray(at, at + 1009));
    await barrier.reached();
    await previous?.release();
    const steps = turn % 2 === 0 ? 1 + (turn % 9) : 0;
    const part = turn % 3 === 0 ? 1 + (turn % 11) : 0;
    if (steps > 0) await barrier.step(steps);
    if (part > 0) await barrier.split(part);
    await expectExactly(offsets[start + (turn % 200) + steps]! + part);
    previous = barrier;
  }
  await previous!.release();
  server.end();
  expect(await client.closed).toBe('end');
  expect(client.text === frames.join('')).toBe(true);
  expect(gateway.frames().every(({ json }, n) => json.n === n)).toBe(true);
});
