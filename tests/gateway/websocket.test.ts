import { once } from 'node:events';
import type http from 'node:http';
import { describe, expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { createRig, type RigOptions } from './rig.js';

/** What one end has been through. */
function logOf(socket: WebSocket) {
  const log: unknown[] = [];
  socket.on('message', (data: Buffer, binary) => log.push(binary ? [...data] : String(data)));
  socket.on('ping', () => log.push('ping')).on('error', () => {});
  const closed = new Promise((resolve) =>
    socket.on('close', (code, reason) => resolve([...log, `${code} ${String(reason)}`.trim()])),
  );
  return { socket, log, closed };
}

async function serve(options: RigOptions = {}, perMessageDeflate = false) {
  const rig = await createRig(options);
  const sockets = new WebSocketServer({
    server: rig.server as http.Server,
    perMessageDeflate: perMessageDeflate && { threshold: 0 },
    handleProtocols: (offered) => [...offered].at(-1)!,
    verifyClient: ({ req }: { req: http.IncomingMessage }) => req.url !== '/refused',
  });
  const dial = (path = '/ws') =>
    new WebSocket(rig.url.replace('http', 'ws') + path, ['old', 'new'], { perMessageDeflate: { threshold: 0 } });
  const connect = async () => {
    const client = logOf(dial());
    const [[accepted]] = await Promise.all([once(sockets, 'connection'), once(client.socket, 'open')]);
    return { client, server: logOf(accepted) };
  };
  return { ...rig, sockets, dial, connect };
}

describe.each([false, true])('with permessage-deflate %s', (deflate) => {
  test('text, binary, pings, the subprotocol and the close code pass both ways', async () => {
    const { gateway, connect } = await serve({}, deflate);
    const { client, server } = await connect();
    expect([client.socket.protocol, client.socket.extensions]).toEqual(['new', deflate ? 'permessage-deflate' : '']);
    const long = 'é'.repeat(70_000);
    for (const { socket } of [client, server]) {
      for (const message of ['same', 'same', '', long, Buffer.from([0, 255])]) socket.send(message);
      socket.ping();
    }
    await Promise.all([once(server.socket, 'ping'), once(client.socket, 'ping')]);
    server.socket.close(4001, 'bye');
    const expected = ['same', 'same', '', long, [0, 255], 'ping', '4001 bye'];
    expect([await client.closed, await server.closed]).toEqual([expected, expected]);
    expect(gateway.frames({ from: 'client' }).at(-1)).toMatchObject({ from: 'client', status: 101, url: '/ws' });
  });

  test.each(['server', 'client'] as const)(
    'a message from the %s is held with all behind it, split, stepped and dropped',
    async (from) => {
      const { gateway, connect } = await serve({}, deflate);
      const ends = await connect();
      const [sender, receiver] = from === 'server' ? [ends.server, ends.client] : [ends.client, ends.server];
      const barrier = gateway.holdFrame({ url: '/ws', from, json: { n: 2 } });
      for (const n of [1, 2, 3, 4]) sender.socket.send(JSON.stringify({ n }));
      sender.socket.close(1001);
      await Promise.all([gateway.seen({ from, json: { n: 4 } }), once(receiver.socket, 'message')]);
      await barrier.split(3);
      expect(receiver.log).toEqual(['{"n":1}']);
      await barrier.step();
      await barrier.drop();
      expect(await receiver.closed).toEqual(['{"n":1}', '{"n":2}', '{"n":4}', '1001']);
    },
  );
});

test.each([
  ['cut', '1006'],
  ['end', '1000'],
] as const)('%s closes both ends with %s', async (action, code) => {
  const { gateway, connect } = await serve();
  const { client, server } = await connect();
  const barrier = gateway.holdTerminal('/ws');
  for (const type of ['token', 'done']) server.socket.send(JSON.stringify({ type }));
  await barrier[action]();
  expect([await client.closed, await server.closed]).toEqual([['{"type":"token"}', code], [code]]);
});

test('end() keeps what earlier barriers hold, both ways', async () => {
  const { gateway, connect } = await serve();
  const { client, server } = await connect();
  const [a, c] = [gateway.holdFrame({ text: 'a' }), gateway.holdFrame({ text: 'c' })];
  const up = gateway.holdFrame({ from: 'client' });
  for (const text of ['a', 'b', 'c', 'd']) server.socket.send(text);
  client.socket.send('up');
  await up.reached();
  await c.end();
  await a.release();
  await up.release();
  expect([await client.closed, await server.closed]).toEqual([
    ['a', 'b', '1000'],
    ['up', '1000'],
  ]);
});

test("a deployment's cookies lose their domain in a handshake too", async () => {
  const { listeners, direct, sockets, dial } = await serve();
  listeners.forward('app', { url: `${direct}/`, deployment: true });
  sockets.on('headers', (headers) => headers.push('Set-Cookie: id=1; Domain=example.com; Path=/'));
  const [answer] = await once(
    dial().on('error', () => {}),
    'upgrade',
  );
  expect(answer.headers['set-cookie']).toEqual(['id=1; Path=/']);
});

test("the server's death waits behind a held message", async () => {
  const { gateway, connect } = await serve();
  const { client, server } = await connect();
  const barrier = gateway.holdFrame('/ws');
  server.socket.send('last words', () => server.socket.terminate());
  await Promise.all([barrier.reached(), server.closed]);
  await gateway.idle({ quietMs: 20 });
  expect(client.socket.readyState).toBe(WebSocket.OPEN);
  await barrier.release();
  expect(await client.closed).toEqual(['last words', '1006']);
});

test.each(['client', 'server'] as const)('a cut on the %s side leaves the other open', async (side) => {
  const { gateway, connect } = await serve();
  const ends = await connect();
  await gateway.cut('/ws', { side });
  expect(await ends[side].closed).toEqual(['1006']);
  await gateway.idle({ quietMs: 20 });
  expect(ends[side === 'client' ? 'server' : 'client'].socket.readyState).toBe(WebSocket.OPEN);
});

test('a stall holds messages, pings and closes both ways', async () => {
  const { gateway, connect } = await serve();
  const { client, server } = await connect();
  const stall = gateway.stall('/ws');
  server.socket.ping();
  server.socket.send('down');
  client.socket.send('up');
  client.socket.close(1000);
  await Promise.all([gateway.seen({ text: 'down' }), gateway.seen({ text: 'up', from: 'client' })]);
  await gateway.idle({ quietMs: 20 });
  expect([client.log, server.log, server.socket.readyState]).toEqual([[], [], WebSocket.OPEN]);
  await stall.release();
  expect([await client.closed, await server.closed]).toEqual([
    ['ping', 'down', '1000'],
    ['up', '1000'],
  ]);
});

test('a handshake can be refused by the server, failed, held and answered', async () => {
  const { gateway, dial } = await serve();
  const errorOf = async (path: string) => ((await once(dial(path), 'error'))[0] as Error).message;
  expect(await errorOf('/refused')).toContain('401');
  gateway.fail('/failed', { status: 502 });
  expect(await errorOf('/failed')).toContain('502');
  const answered = gateway.holdResponse('/answered');
  expect((await Promise.all([errorOf('/answered'), answered.respond({ status: 503 })]))[0]).toContain('503');

  const barriers = [gateway.holdRequest('/held'), gateway.holdResponse('/held')];
  const socket = dial('/held');
  const opened = once(socket, 'open');
  await barriers[0]!.release();
  expect([(await barriers[1]!.reached()).status, socket.readyState]).toEqual([101, WebSocket.CONNECTING]);
  await Promise.all([barriers[1]!.release(), opened]);
});

test('a message that is too large fails the test', async () => {
  const { connect, aborted } = await serve({ limits: { frameBytes: 1000 } }, true);
  const { server } = await connect();
  server.socket.send('x'.repeat(2000));
  expect((await aborted()).message).toContain("One message on GET /ws: over the gateway's frameBytes limit");
});

test('a stall that begins during the handshake holds it', async () => {
  const { gateway, dial, sockets } = await serve();
  const handshake = gateway.holdRequest('/ws');
  const client = logOf(dial());
  await handshake.reached();
  const accepted = once(sockets, 'connection');
  const released = handshake.release();
  sockets.on('headers', () => (stall = gateway.stall('/ws')));
  let stall = handshake;
  ((await accepted)[0] as WebSocket).send('hello');
  await released;
  await gateway.idle({ quietMs: 20 });
  expect(client.socket.readyState).toBe(WebSocket.CONNECTING);
  await Promise.all([once(client.socket, 'message'), stall.release()]);
  expect(client.log).toEqual(['hello']);
});

test('a held message is not delivered to a client that has gone', async () => {
  const { gateway, connect } = await serve();
  const { client, server } = await connect();
  const barrier = gateway.holdFrame('/ws');
  server.socket.send('late');
  await barrier.reached();
  client.socket.terminate();
  await server.closed;
  expect(await barrier.release()).toEqual({ delivered: false });
});
