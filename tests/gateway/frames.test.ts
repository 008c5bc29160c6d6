import { once } from 'node:events';
import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Client, createRig, event, events, NDJSON, SSE } from './rig.js';

/** A stream that has sent a, b, c and d, with b held. */
async function holdingB(options?: { all?: boolean }) {
  const rig = await createRig();
  const { client, server } = await rig.stream();
  const barrier = rig.gateway.holdFrame({ text: /[bd]/ }, options);
  server.write(events('a', 'b', 'c', 'd'));
  await barrier.reached();
  expect(await client.upTo(events('a'))).toBe(events('a'));
  return { ...rig, client, server, barrier };
}

describe('a held frame', () => {
  test('keeps later frames and the end behind it', async () => {
    const { client, server, barrier, gateway } = await holdingB();
    server.end(events('e'));
    await gateway.seen({ text: 'e' });
    expect([barrier.held, barrier.queued, client.text]).toEqual([1, 3, events('a')]);
    expect(await barrier.release()).toEqual({ delivered: true });
    expect(await client.result()).toEqual({ how: 'end', text: events('a', 'b', 'c', 'd', 'e') });
    expect(barrier.held).toBe(0);
  });

  test("keeps the server's death behind it, and loses no frame to it", async () => {
    const { client, server, barrier, gateway } = await holdingB();
    server.write(events('e'), () => server.destroy());
    await gateway.idle({ quietMs: 20 });
    await barrier.release();
    expect(await client.result()).toEqual({ how: 'error', text: events('a', 'b', 'c', 'd', 'e') });
  });

  test('steps to frames that do not match, and to ones that have not come', async () => {
    const { client, server, barrier } = await holdingB();
    await barrier.step();
    expect((await barrier.reached()).text).toBe('c');
    await barrier.step(2);
    expect(await client.upTo(events('a', 'b', 'c', 'd'))).toBe(events('a', 'b', 'c', 'd'));
    server.end(events('e'));
    expect((await barrier.reached()).text).toBe('e');
    await expect(barrier.step(2)).rejects.toThrow('step(2) delivered 1, and its stream has ended');
    await expect(barrier.cut()).rejects.toThrow('cut() came after GET /events had ended');
  });

  test.each(['cut', 'end'] as const)(
    'can %s its stream after a step, with the next frame still to come',
    async (action) => {
      const { client, barrier } = await holdingB();
      await barrier.step(3);
      expect(await barrier[action]()).toEqual({ delivered: true });
      expect(await client.result()).toEqual({
        how: action === 'cut' ? 'error' : 'end',
        text: events('a', 'b', 'c', 'd'),
      });
    },
  );

  test('with `all`, steps from match to match', async () => {
    const { client, barrier } = await holdingB({ all: true });
    expect([barrier.held, barrier.queued]).toEqual([2, 1]);
    await barrier.step();
    expect(await client.upTo(events('a', 'b', 'c'))).toBe(events('a', 'b', 'c'));
    expect((await barrier.reached()).text).toBe('d');
  });

  test('is dropped, and the rest delivered', async () => {
    const { client, server, barrier } = await holdingB();
    await barrier.drop();
    server.end();
    expect(await client.result()).toEqual({ how: 'end', text: events('a', 'c', 'd') });
  });

  test.each([
    ['end', 'end'],
    ['cut', 'error'],
  ] as const)('is lost to %s, and the server sees its client go', async (action, how) => {
    const { client, server, barrier } = await holdingB();
    await Promise.all([barrier[action](), once(server, 'close')]);
    expect(await client.result()).toEqual({ how, text: events('a') });
  });

  test('is split at a byte offset', async () => {
    const { client, server, barrier } = await holdingB();
    await barrier.split((bytes) => bytes.indexOf('b'));
    expect(await client.upTo(`${events('a')}data: `)).toBe(`${events('a')}data: `);
    await expect(barrier.split(3)).rejects.toThrow('Use a whole number from 7 to 8');
    await expect(barrier.drop()).rejects.toThrow('a part of the frame on GET /events is out');
    await barrier.release();
    server.end();
    expect((await client.result()).text).toBe(events('a', 'b', 'c', 'd'));
  });

  test('is released paced, one frame a write', async () => {
    const { client, server, barrier, timeline } = await holdingB();
    const writes: string[] = [];
    client.response!.on('data', (chunk) => writes.push(String(chunk)));
    server.end();
    await barrier.release({ gapMs: 5 });
    await client.closed;
    expect(writes).toEqual([event('b'), event('c'), event('d')]);
    expect(timeline.events.filter(({ kind }) => kind === 'hold')).toHaveLength(1);
  });

  test('is not delivered to a client that has gone', async () => {
    const { client, server, barrier } = await holdingB();
    client.request.destroy();
    await once(server, 'close');
    expect(await barrier.release()).toEqual({ delivered: false });
  });

  test('is let go by disarm, and takes no action after it is over', async () => {
    const { client, barrier } = await holdingB();
    await barrier.release();
    expect(await barrier.release()).toEqual({ delivered: true });
    await expect(barrier.cut()).rejects.toThrow('cut() came after release()');
    await expect(barrier.respond({ status: 200 })).rejects.toThrow('respond() does not apply to holdFrame');
    const other = await holdingB();
    await other.barrier.disarm();
    expect(await other.client.upTo(events('a', 'b', 'c', 'd'))).toBe(await client.upTo(events('a', 'b', 'c', 'd')));
  });
});

describe('several barriers', () => {
  test('one armed late catches a frame that waits behind another', async () => {
    const { client, barrier, gateway } = await holdingB();
    const later = gateway.holdFrame({ text: 'd' });
    const freed = gateway.holdFrame({ text: 'c' });
    expect(await freed.release()).toEqual({ delivered: false });
    await barrier.release();
    expect(await client.upTo(events('a', 'b', 'c'))).toBe(events('a', 'b', 'c'));
    expect(later.held).toBe(1);
  });

  test('two that overlap must both let go', async () => {
    const { gateway, stream } = await createRig();
    const { client, server } = await stream();
    const [byName, byEnding] = [gateway.holdFrame({ event: 'done' }), gateway.holdTerminal('/events')];
    server.end(event('x', 'done'));
    expect(await byName.release()).toEqual({ delivered: false });
    expect(await byEnding.release()).toEqual({ delivered: true });
    expect((await client.result()).text).toBe(event('x', 'done'));
  });

  test('`connection` does not count attempts that were refused', async () => {
    const { gateway, url, stream } = await createRig();
    const barrier = gateway.holdFrame({ url: '/events', connection: 2 });
    await stream();
    gateway.fail('/events', { times: 1 });
    await new Client(`${url}/events`).closed;
    (await stream()).server.write(events('second'));
    expect((await barrier.reached()).text).toBe('second');
  });

  test('`connection` and `nth` pick one stream and one frame', async () => {
    const { gateway, stream } = await createRig();
    const barrier = gateway.holdFrame({ url: '/events', connection: 2, nth: 2 });
    const [first, second] = [await stream(), await stream()];
    first.server.end(events('a', 'b'));
    await first.client.closed;
    second.server.write(events('c', 'd'));
    expect((await barrier.reached()).text).toBe('d');
  });
});

describe('other streams', () => {
  test.each([NDJSON, { 'content-type': 'application/json' }])(
    'lines of %j, the last with no line end',
    async (type) => {
      const { gateway, stream } = await createRig();
      const barrier = gateway.holdFrame({ json: { n: 3 } });
      const { client, server } = await stream('/lines', type);
      server.write('{"n":1}\n{"n"');
      server.end(':2}\r\n{"n":3}');
      await barrier.reached();
      expect(await client.upTo('{"n":1}\n{"n":2}\r\n')).toBe('{"n":1}\n{"n":2}\r\n');
      await barrier.release();
      expect(gateway.frames().map(({ json }) => json.n)).toEqual([1, 2, 3]);
    },
  );

  test('a JSON document over many lines has no frames', async () => {
    const { gateway, stream } = await createRig();
    const { client, server } = await stream('/doc', { 'content-type': 'application/json' });
    server.end(JSON.stringify({ list: [1, 2] }, null, 2));
    await client.closed;
    expect(gateway.frames()).toEqual([]);
    expect(gateway.requests()[0]!.response!.json).toEqual({ list: [1, 2] });
  });

  test('chunks of any other body', async () => {
    const { gateway, stream } = await createRig();
    const { client, server } = await stream('/text', { 'content-type': 'text/plain' });
    const barrier = gateway.holdFrame({ url: '/text', nth: 2 });
    for (const chunk of ['one ', 'two ', 'three']) server.write(chunk);
    server.end();
    await barrier.drop();
    expect((await client.result()).text).toBe('one three');
  });

  test.each([
    ['gzip', zlib.createGzip, zlib.createGunzip],
    ['deflate', zlib.createDeflate, zlib.createInflate],
    ['br', zlib.createBrotliCompress, zlib.createBrotliDecompress],
  ])('%s is held by the frame, and each part can be read as it comes', async (encoding, compress, decompress) => {
    const { gateway, stream } = await createRig();
    const { client, server } = await stream('/events', { ...SSE, 'content-encoding': encoding });
    const reader = client.response!.pipe(decompress()).setEncoding('utf8');
    const barrier = gateway.holdFrame({ text: 'b' });
    const writer = compress();
    writer.pipe(server);
    writer.end(events('a', 'b'));
    expect(await once(reader, 'data')).toEqual([events('a')]);
    const [[rest]] = await Promise.all([once(reader, 'data'), once(reader, 'end'), barrier.release()]);
    expect(rest).toBe(events('b'));
  });

  test('a stream with a length can lose a frame only if the barrier came first', async () => {
    const body = events('a', 'b');
    const { gateway, url, stream, next } = await createRig();
    const late = await stream('/late', { ...SSE, 'content-length': body.length });
    const barrier = gateway.holdFrame({ text: 'b' }, { all: true });
    late.server.end(body);
    await expect(barrier.drop()).rejects.toThrow('short of its Content-Length');
    await barrier.release();

    const early = gateway.holdFrame({ text: 'b' });
    const client = new Client(`${url}/early`);
    (await next()).response.writeHead(200, { ...SSE, 'content-length': body.length }).end(body);
    await early.drop();
    expect(await client.result()).toEqual({ how: 'end', text: events('a') });
  });

  test('half a frame passes at once with nothing armed, and when the barrier is disarmed', async () => {
    const { gateway, stream } = await createRig();
    const { client, server } = await stream();
    server.write('data: a');
    expect(await client.upTo('data: a')).toBe('data: a');
    const barrier = gateway.holdFrame({ text: 'never' });
    server.write('\n\ndata: b');
    expect(await client.upTo(events('a'))).toBe(events('a'));
    await barrier.disarm();
    expect(await client.upTo(`${events('a')}data: b`)).toBe(`${events('a')}data: b`);
  });
});
