import http from 'node:http';
// By its file: Vite would resolve the name to another copy than the one that the two libraries load.
import { buildSchema } from 'graphql/index.js';
import * as sse from 'graphql-sse';
import { createHandler } from 'graphql-sse/lib/use/http';
import * as ws from 'graphql-ws';
import { useServer } from 'graphql-ws/use/ws';
import { meros } from 'meros/browser';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { createRig } from '../gateway/rig.js';
import { collect } from './clients.js';

const schema = buildSchema('type Query { ok: Boolean } type Subscription { count: Int }');
schema.getSubscriptionType()!.getFields().count!.subscribe = async function* () {
  for (const count of [1, 2, 3]) yield { count };
};
const counts = async (client: ws.Client | sse.Client<boolean>) => {
  onTestFinished(() => client.dispose());
  return (await collect(client.iterate({ query: 'subscription { count }' }))).map(({ data }) => data!.count);
};

test.each([{ data: { count: 2 } }, { payload: { data: { count: 2 } } }])(
  'a graphql-ws message matches by its type and by %j',
  async (json) => {
    const server = http.createServer();
    useServer({ schema }, new WebSocketServer({ server }));
    const { gateway, url } = await createRig({ server });
    const [second, last] = [gateway.holdFrame({ event: 'next', json }), gateway.holdTerminal('/')];
    const values = counts(ws.createClient({ url: url.replace('http', 'ws'), webSocketImpl: WebSocket }));
    await second.drop();
    const { id } = await gateway.seen({ event: 'subscribe', from: 'client' });
    expect(await last.reached()).toMatchObject({ event: 'complete', id: id! });
    await last.release();
    expect(await values).toEqual([1, 3]);
  },
);

test.each([false, true])('graphql-sse ends with `complete` (one connection: %s)', async (singleConnection) => {
  const { gateway, url } = await createRig({ handler: createHandler({ schema }) });
  const last = gateway.holdTerminal('/');
  const values = counts(sse.createClient({ url, singleConnection }));
  expect((await last.reached()).event).toBe('complete');
  await last.release();
  expect(await values).toEqual([1, 2, 3]);
});

const parts = [
  { data: { user: {} }, hasNext: true },
  { incremental: [{ data: { bio: '--- a rule ---' } }], hasNext: true },
  { incremental: [{ data: { posts: [] } }], hasNext: false },
];

test.each(['-', 'graphql'])('a deferred part can be dropped, and the last held (boundary %s)', async (boundary) => {
  const body = parts.map((part) => `\r\nContent-Type: application/json\r\n\r\n${JSON.stringify(part)}`);
  const { gateway, url } = await createRig({
    handler: (_, response) =>
      response
        .writeHead(200, { 'content-type': `multipart/mixed; boundary="${boundary}"; deferSpec=20220824` })
        .end(['', ...body, '--\r\n'].join(`\r\n--${boundary}`)),
  });
  const [second, last] = [gateway.holdFrame({ text: 'bio' }), gateway.holdTerminal('/')];
  const client = (await meros(await fetch(url))) as AsyncGenerator<{ body: unknown }>;
  await second.reached();
  // The client has the first part whole, although the next is held.
  expect((await client.next()).value.body).toEqual(parts[0]);
  await second.drop();
  expect((await last.reached()).json).toEqual(parts[2]);
  await last.release();
  expect((await collect(client)).map((part) => part.body)).toEqual([parts[2]]);
});

const [one, two, three] = parts.map((part) => `\r\nContent-Type: application/json\r\n\r\n${JSON.stringify(part)}`);
const B = '\r\n--b';

test.each([
  ['with the next part', [B + one, B + two, `${B + three + B}--\r\n`], B + one],
  ['with the next part, but for the first', [B, one, B + two + B + three, `${B}--\r\n`], B + one],
  ['with its own part', [B + one + B, two + B, `${three + B}--\r\n`], B + one + B],
  ['by itself', [B, one, B, two, B, three, B, '--\r\n'], B + one + B],
])('a boundary that is sent %s reaches the page no earlier, and no later', async (_, writes, whileHeld) => {
  const { gateway, stream } = await createRig();
  const second = gateway.holdFrame({ text: 'bio' });
  const { server, client } = await stream('/', { 'content-type': 'multipart/mixed; boundary=b' });
  for (const bytes of writes) {
    await new Promise((resolve) => server.write(bytes, resolve));
    await gateway.idle({ quietMs: 20 });
  }
  server.end();
  expect((await second.reached()).json).toEqual(parts[1]);
  expect(client.text).toBe(whileHeld);
  await second.drop();
  await client.closed;
  expect(client.text).toBe(`${B + one + B + three + B}--\r\n`);
});
