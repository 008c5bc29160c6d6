import { describe, expect, test } from 'vitest';
import { BRIEFLY, Client, createRig, event, events, messageOf } from './rig.js';

describe('a barrier that is never reached', () => {
  test('shows its line, the stream and the nearest frame', async () => {
    const { gateway, stream, unreached } = await createRig();
    const barrier = gateway.holdFrame({ url: '/api/chat/stream', event: 'done' });
    const { server } = await stream('/api/chat/stream?token=secret');
    server.write(event('a', 'token').repeat(12) + event('b', 'tool').repeat(2) + event('c', 'finish'));
    await gateway.seen({ event: 'finish' });
    expect((await messageOf(barrier.reached({ timeoutMs: 10 }))).split('\n')).toEqual([
      "Barrier never reached after 0.01 s: holdFrame({ url: '/api/chat/stream', event: 'done' })",
      expect.stringMatching(/^ {2}from tests\/gateway\/waits\.test\.ts:\d+$/),
      'GET /api/chat/stream is open and has sent: token ×12, tool ×2, finish ×1',
      "Nearest: event 'finish' on GET /api/chat/stream (only `event` differs)",
    ]);
    expect(unreached()).toHaveLength(1);
  });

  test.each([
    ['tokens', event('word'), '3 s'],
    ['heartbeats', ': ping\n\n', '1 s'],
  ])('waits longer only while its stream moves on: %s', async (_, frame, waited) => {
    const { gateway, stream } = await createRig({ timeoutMs: 1000 });
    const { client, server } = await stream();
    const failure = messageOf(gateway.holdTerminal('/events').reached());
    client.response!.on('data', () => server.write(frame));
    server.write(frame);
    expect(await failure).toContain(`Barrier never reached after ${waited}:`);
  });

  test('says when the URL is a near miss, the traffic came too early, or the body has no frames', async () => {
    const { gateway, url } = await createRig({ handler: (_, response) => response.end('ok') });
    for (const path of ['/api/sessions', '/other']) await new Client(url + path).closed;
    const miss = (barrier: { reached(options: object): Promise<unknown> }) => messageOf(barrier.reached(BRIEFLY));
    expect(await miss(gateway.holdRequest('/api/session'))).toContain(
      'Nearest: GET /api/sessions (only `url` differs)',
    );
    expect(await miss(gateway.holdResponse('/other'))).toContain('it came before the barrier was armed');
    expect(await miss(gateway.holdFrame('/other'))).toContain('as one body and not as frames. Use holdResponse.');
  });

  test('is excused by `optional`, by `disarm` and by losing a `first`', async () => {
    const { gateway, url, unreached } = await createRig();
    expect(await gateway.holdRequest('/optional', { optional: true }).release()).toEqual({ delivered: false });
    await gateway.holdRequest('/disarmed').disarm();
    const [loser, winner] = [gateway.holdRequest('/loser'), gateway.holdRequest('/winner')];
    gateway.fail('/forgotten');
    new Client(`${url}/winner`);
    expect(await gateway.first(loser, winner)).toBe(winner);
    expect(unreached()).toEqual([expect.stringContaining("Barrier never reached: fail('/forgotten')")]);
  });
});

describe('seen', () => {
  test('finds past and future requests, responses and frames', async () => {
    const { gateway, url, next, stream } = await createRig();
    const { server } = await stream();
    const second = gateway.seen({ event: 'row', nth: 2 });
    server.write(event('1', 'row') + event('2', 'row'));
    expect((await second).text).toBe('2');
    new Client(`${url}/save`, { method: 'POST', body: '{"asked":1}' });
    (await next()).response.end('{"answered":1}');
    expect((await gateway.seen({ json: { answered: 1 } })).url).toBe('/save');
    expect((await gateway.seen({ json: { asked: 1 } })).url).toBe('/save');
    expect(await messageOf(gateway.seen('/nothing', BRIEFLY))).toMatch(
      /^Never seen[^]*Seen: GET \/events, POST \/save/,
    );
  });
});

describe('idle', () => {
  test('waits for an unanswered request, unless it is held or ignored', async () => {
    const { gateway, url, next } = await createRig();
    const held = gateway.holdRequest('/held');
    new Client(`${url}/held`);
    new Client(`${url}/slow`);
    await Promise.all([held.reached(), next()]);
    expect(await messageOf(gateway.idle({ quietMs: 1, timeoutMs: 50 }))).toMatch(
      /^Never idle[^]*\nGET \/slow is unanswered/,
    );
    await gateway.idle({ quietMs: 1, ignore: '/slow' });
  });

  test('comes in spite of heartbeats and repeated polls, but not of new frames or new answers', async () => {
    let version = () => 0;
    const { gateway, url, stream, server: origin } = await createRig();
    const { server } = await stream();
    origin.on('request', (_, response) => response.end(String(version())));
    let frame = () => `: hello\n\n${event({ type: 'ping' })}`;
    let polling = true;
    const poll = (async () => {
      for (let n = 0; polling; n++) {
        await new Client(`${url}/poll?at=${n}`).closed;
        server.write(frame());
      }
    })();
    await gateway.idle();

    const never = () => messageOf(gateway.idle({ quietMs: 1000, timeoutMs: 1 }));
    version = () => performance.now();
    expect(await never()).toMatch(/GET \/poll (keeps bringing something new|is unanswered)/);
    version = () => 0;
    frame = () => events('news');
    expect(await never()).toMatch(/^Never idle/);
    polling = false;
    await poll;
  });
});
