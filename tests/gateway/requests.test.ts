import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { BRIEFLY, Client, createRig, events, messageOf, SSE } from './rig.js';

const echo = () =>
  createRig({ handler: (request, response) => void text(request).then((body) => response.end(body || 'ok')) });
const post = (url: string, body: unknown) => new Client(url, { method: 'POST', body: JSON.stringify(body) });

describe('a held request', () => {
  test('reaches the server only when released, and others overtake it', async () => {
    const { gateway, url, calls, timeline } = await echo();
    const barrier = gateway.holdRequest({ method: 'post', url: '/save', json: { n: 1 } });
    const held = post(`${url}/save?secret=1`, { n: 1 });
    expect(await barrier.reached()).toMatchObject({
      service: 'app',
      method: 'POST',
      url: '/save?secret=1',
      json: { n: 1 },
    });
    await post(`${url}/save`, { n: 2 }).closed;
    expect(calls).toHaveLength(1);
    expect(await barrier.release()).toEqual({ delivered: true });
    expect((await held.result()).text).toBe('{"n":1}');
    expect(timeline.events).toMatchObject([
      { kind: 'request', label: 'POST /save' },
      { kind: 'hold', label: 'POST /save', direction: 'to-server', endedBy: 'release' },
      { kind: 'request', overtook: 'POST /save', detail: '200' },
    ]);
  });

  test('never reaches the server when cut, answered or abandoned', async () => {
    const { gateway, url, calls } = await echo();
    const [cut, answered, left] = ['/cut', '/answered', '/left'].map((path) => ({
      barrier: gateway.holdRequest(path),
      client: post(url + path, {}),
    }));
    await cut!.barrier.cut();
    await answered!.barrier.respond({ status: 409, headers: { 'X-Why': 'busy' }, body: { error: 'busy' } });
    await left!.barrier.reached();
    left!.client.request.destroy();
    await expect.poll(() => gateway.requests('/left')[0]!.aborted).toBe(true);

    expect(await left!.barrier.release()).toEqual({ delivered: false });
    expect(await cut!.client.closed).toBe('error');
    expect(await answered!.client.result()).toEqual({ how: 'end', text: '{"error":"busy"}' });
    expect(answered!.client.response).toMatchObject({ statusCode: 409, headers: { 'x-why': 'busy' } });
    await new Client(url).closed;
    expect(calls.map(({ request }) => request.url)).toEqual(['/']);
  });

  test('with `all`, each is held and they step in order', async () => {
    const { gateway, url, next } = await echo();
    const barrier = gateway.holdRequest('/item/*', { all: true });
    for (const n of [1, 2, 3]) {
      new Client(`${url}/item/${n}`);
      await gateway.seen(`/item/${n}`);
    }
    expect(barrier.held).toBe(3);
    await barrier.step();
    expect((await next()).request.url).toBe('/item/1');
    expect((await barrier.reached()).url).toBe('/item/2');
    await barrier.release();
    expect((await new Client(`${url}/item/4`).result()).text).toBe('ok');
  });

  test('two barriers that are armed alike take one each', async () => {
    const { gateway, url } = await echo();
    const barriers = [gateway.holdRequest('/probe'), gateway.holdRequest('/probe')];
    post(`${url}/probe`, 1);
    await barriers[0]!.reached();
    post(`${url}/probe`, 2);
    expect((await barriers[1]!.reached()).json).toBe(2);
  });
});

describe('a held response', () => {
  test('is matched by its decoded body, after the server has acted', async () => {
    let turn = 0;
    const { gateway, url } = await createRig({
      handler: (_, response) => {
        response.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' });
        response.end(zlib.gzipSync(JSON.stringify({ list: [{ id: 1 }, { id: 2, turn: ++turn }] })));
      },
    });
    const barrier = gateway.holdResponse({ url: '/list', status: 200, json: { list: [{ turn: 2 }] } });
    await new Client(`${url}/list`).closed;
    const client = new Client(`${url}/list`);
    expect((await barrier.reached()).json.list[1]).toEqual({ id: 2, turn: 2 });
    expect(client.response).toBeUndefined();
    await barrier.release();
    await client.closed;
    expect(JSON.parse(String(zlib.gunzipSync(client.bytes))).list[1].turn).toBe(2);
  });

  test('of a stream is reached at its headers', async () => {
    const { gateway, url, next } = await createRig();
    const barrier = gateway.holdResponse('/events');
    const client = new Client(`${url}/events`);
    const { response } = await next();
    response.writeHead(200, SSE).flushHeaders();
    await barrier.reached();
    response.write(events('a'));
    await gateway.seen({ text: 'a' });
    expect([barrier.queued, client.response]).toEqual([1, undefined]);
    await barrier.release();
    expect(await client.upTo(events('a'))).toBe(events('a'));
  });

  test('can die partway through its body', async () => {
    const { gateway, url } = await echo();
    const barrier = gateway.holdResponse('/');
    const client = post(url, 'abcdef');
    await barrier.split(0);
    expect((await client.head)!.statusCode).toBe(200);
    await barrier.split(4);
    await expect(barrier.respond({ status: 500 })).rejects.toThrow('respond() comes too late');
    await barrier.cut();
    expect(await client.result()).toEqual({ how: 'error', text: '"abc' });
    expect(gateway.requests()).toMatchObject([{ status: 200, aborted: true }]);
  });

  test('of a stream is released paced, with its frames', async () => {
    const { gateway, url, next } = await createRig();
    const barrier = gateway.holdResponse('/events');
    const client = new Client(`${url}/events`);
    (await next()).response.writeHead(200, SSE).end(events('a', 'b'));
    const writes: string[] = [];
    void client.head.then((response) => response!.on('data', (chunk) => writes.push(String(chunk))));
    await gateway.seen({ text: 'b' });
    await barrier.release({ gapMs: 5 });
    await client.closed;
    expect(writes).toEqual([events('a'), events('b')]);
  });

  test('of a long poll is matched by an answer that comes long after its headers', async () => {
    const { gateway, url, next } = await createRig();
    const barrier = gateway.holdResponse({ url: '/poll', text: 'news' });
    new Client(`${url}/poll`);
    const { response } = await next();
    response.writeHead(200, { 'content-type': 'text/plain' }).flushHeaders();
    await gateway.idle({ quietMs: 1200, ignore: '/poll' });
    response.end('news');
    expect((await barrier.reached()).text).toBe('news');
  });

  test('can be replaced', async () => {
    const { gateway, url, calls } = await echo();
    const barrier = gateway.holdResponse({ request: { json: { n: 1 } } });
    const client = post(url, { n: 1 });
    await barrier.respond({ status: 502, body: 'Bad gateway' });
    expect([(await client.result()).text, client.response!.statusCode, calls.length]).toEqual(['Bad gateway', 502, 1]);
  });
});

describe('fail', () => {
  test('fails as many as `times`, with a status', async () => {
    const { gateway, url } = await echo();
    const failure = gateway.fail('/', { status: 503, times: 2 });
    const statuses = [];
    for (let n = 0; n < 3; n++) statuses.push((await new Client(url).head)!.statusCode);
    expect(statuses).toEqual([503, 503, 200]);
    expect(await failure.reached()).toMatchObject({ url: '/', status: 503 });
  });

  test('gives network errors until it is disarmed', async () => {
    const { gateway, url, calls } = await echo();
    const failure = gateway.fail('/');
    expect([await new Client(url).closed, await new Client(url).closed, calls.length]).toEqual(['error', 'error', 0]);
    await failure.disarm();
    expect(await new Client(url).closed).toBe('end');
  });
});

describe('whole connections', () => {
  test('cut on the client side leaves the server unaware until the test ends', async () => {
    const { gateway, stream, listeners } = await createRig();
    const { client, server } = await stream();
    await gateway.cut('/events', { side: 'client' });
    expect(await client.closed).toBe('error');
    await new Promise((resolve) => server.write(events('a'), resolve));
    await gateway.idle({ quietMs: 20 });
    expect(server.destroyed).toBe(false);
    listeners.session.end();
    await once(server, 'close');
  });

  test('cut on the server side leaves the client waiting until the test ends', async () => {
    const { gateway, stream, listeners } = await createRig();
    const { client, server } = await stream();
    await Promise.all([gateway.cut({}, { side: 'server' }), once(server, 'close')]);
    await gateway.idle({ quietMs: 20 });
    expect(client.response!.destroyed).toBe(false);
    listeners.session.end();
    expect(await client.closed).toBe('error');
  });

  test('cut with nothing open is an error, unless it is optional', async () => {
    const { gateway, url } = await echo();
    await new Client(`${url}/events`).closed;
    await expect(gateway.cut('/events')).rejects.toThrow(/No connection is open to cut[^]*not an open stream now/);
    expect(await gateway.cut('/events', { optional: true })).toEqual({ delivered: false });
  });

  test('stall silences heartbeats and closes both ways, and lets later connections pass', async () => {
    const { gateway, stream } = await createRig();
    const [ending, leaving] = [await stream(), await stream()];
    const stall = gateway.stall();
    expect(stall.held).toBe(2);
    ending.server.end(`: ping\n\n${events('a')}`);
    leaving.client.request.destroy();
    const later = await stream();
    later.server.end(events('b'));
    expect((await later.client.result()).text).toBe(events('b'));
    expect([ending.client.text, leaving.server.destroyed]).toEqual(['', false]);

    await Promise.all([stall.release(), once(leaving.server, 'close')]);
    expect(await ending.client.result()).toEqual({ how: 'end', text: `: ping\n\n${events('a')}` });
  });

  test('a stall that finds no stream fails its test', async () => {
    const { gateway, unreached } = await createRig();
    expect(await messageOf(gateway.stall('/events').reached())).toContain("Barrier never reached: stall('/events')");
    expect(unreached()).toHaveLength(1);
  });

  test('a server that is down gives network errors, and the journal says why', async () => {
    const { gateway, url, server } = await echo();
    await new Promise((resolve) => server.close(resolve));
    const barrier = gateway.holdResponse('/');
    expect(await new Client(url).closed).toBe('error');
    expect(await messageOf(barrier.reached(BRIEFLY))).toContain('GET / failed: connect ECONNREFUSED');
  });
});
