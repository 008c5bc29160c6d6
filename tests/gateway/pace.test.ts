import { once } from 'node:events';
import type http from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { Client, createRig, event } from './rig.js';

describe('a split upload', () => {
  const upload = async (limits = {}, body: string | Buffer = 'abcdef') => {
    const rig = await createRig({ limits });
    const barrier = rig.gateway.holdRequest('/upload');
    return { ...rig, barrier, client: new Client(`${rig.url}/upload`, { method: 'PATCH', body }) };
  };

  test('reaches its server in parts, and whole in the end', async () => {
    const { barrier, client, next, roundTrip, timeline } = await upload();
    expect(await barrier.split(0)).toEqual({ delivered: true });
    const { request, response } = await next();
    await barrier.split(2);
    await expect(barrier.split(2)).rejects.toThrow('Use a whole number from 3 to 5');
    await barrier.split((bytes) => bytes.indexOf('e'));
    await roundTrip();
    expect([String(request.read()), request.complete]).toEqual(['abcd', false]);
    expect(timeline.events[0]).toMatchObject({ kind: 'request', forwarded: 'late' });
    await barrier.release();
    response.end(await text(request));
    expect(await client.result()).toEqual({ how: 'end', text: 'ef' });
  });

  test('that is too large to keep is whole too', async () => {
    const body = 'abcdefg'.repeat(100_000);
    const { barrier, next } = await upload({ bodyBytes: 1000 }, body);
    await barrier.split(500);
    const received = text((await next()).request);
    await barrier.release();
    expect((await received) === body).toBe(true);
  });

  test("leaves its server waiting after a cut on the client's side, until its own side is cut", async () => {
    const { gateway, barrier, client, next, roundTrip } = await upload();
    await barrier.split(3);
    const { request } = await next();
    await gateway.cut('/upload', { side: 'client' });
    expect([await client.closed, await barrier.release()]).toEqual(['error', { delivered: false }]);
    await roundTrip();
    expect([String(request.read()), request.destroyed]).toEqual(['abc', false]);
    const failed = once(request, 'error');
    await gateway.cut({ url: '/upload', connection: 1 }, { side: 'server' });
    expect(((await failed)[0] as Error).message).toBe('aborted');
    await expect(gateway.cut('/upload', { side: 'server' })).rejects.toThrow('No connection is open');
  });
});

describe.each([true, false])('a stall with backpressure %s', (backpressure) => {
  const [data, count] = ['x'.repeat(1 << 20), 24];

  test("fills the server's buffers or not, and loses nothing", async () => {
    const { gateway, stream, roundTrip } = await createRig();
    const { client, server } = await stream();
    const stall = gateway.stall('/events', { backpressure });
    const written = new Promise((resolve) => server.end(event(data).repeat(count), () => resolve(true)));
    if (!backpressure) await written;
    for (let n = 0; n < 50; n++) await roundTrip();
    expect([server.writableLength > 0, client.size]).toEqual([backpressure, 0]);
    await stall.release();
    expect([await client.closed, client.size]).toEqual(['end', event(data).length * count]);
  });

  test('does the same to a WebSocket', async () => {
    const { gateway, server, url, roundTrip } = await createRig();
    const client = new WebSocket(url.replace('http', 'ws')).on('error', () => {});
    const [[sender]] = await Promise.all([
      once(new WebSocketServer({ server: server as http.Server }), 'connection'),
      once(client, 'open'),
    ]);
    let received = 0;
    client.on('message', () => received++);
    const stall = gateway.stall({}, { backpressure });
    const written = Array.from({ length: count }, () => new Promise((resolve) => sender.send(data, resolve)));
    if (!backpressure) await Promise.all(written);
    for (let n = 0; n < 50; n++) await roundTrip();
    expect([sender.bufferedAmount > 0, received]).toEqual([backpressure, 0]);
    sender.close();
    await Promise.all([stall.release(), once(client, 'close')]);
    expect(received).toBe(count);
  });
});
