import { expect, test } from 'vitest';
import { readStreamFormats } from '../../server/framing/user-formats.js';
import { createRig, event, events, SSE } from '../gateway/rig.js';

const PLAIN = { 'content-type': 'text/plain; charset=utf-8' };
const sized = (...texts: string[]) => texts.map((text) => String.fromCharCode(text.length) + text).join('');
const measured = { frameLength: (start: Buffer) => 1 + start[0]!, read: (frame: Buffer) => String(frame.subarray(1)) };

test.each([
  ['a built-in format', { url: '/feed', format: 'sse' }, events('1', '{"n":2}', '3'), events('1', '3')],
  ['a delimiter', { contentType: 'text/plain', format: { delimiter: '||' } }, '1||{"n":2}||3', '1||3'],
  ['a length', { url: /feed/, format: measured }, sized('1', '{"n":2}', '3'), sized('1', '3')],
])('a stream is framed by %s from the config', async (_, config, sent, received) => {
  const { gateway, stream } = await createRig({ streamFormats: [config] });
  const second = gateway.holdFrame({ json: { n: 2 } });
  const { client, server } = await stream('/feed?from=1', PLAIN);
  server.end(sent);
  await second.drop();
  expect(await client.result()).toEqual({ how: 'end', text: received });
});

test.each(['bye', { json: { state: 'over' } }, { text: /over/ }])('%j can be the closing frame', async (terminal) => {
  const { gateway, stream } = await createRig({ streamFormats: [{ url: '/feed', terminal }] });
  const last = gateway.holdTerminal({}, { all: true });
  for (const path of ['/other', '/feed']) {
    const { server } = await stream(path, SSE);
    server.end(event({ state: 'open' }) + event({ state: 'over' }, 'bye'));
  }
  expect(await last.reached()).toMatchObject({ url: '/feed', event: 'bye' });
});

test('a heartbeat from the config is left out of the timeline', async () => {
  const { stream, timeline } = await createRig({ streamFormats: [{ heartbeat: 'tick' }] });
  const { client, server } = await stream();
  server.end(event('1', 'tick') + event('2', 'token'));
  await client.closed;
  expect(timeline.events.filter(({ kind }) => kind === 'frames').map(({ label }) => label)).toEqual([
    'token on GET /events',
  ]);
});

test('a function of the config that goes wrong fails the test, and the bytes still pass', async () => {
  const { stream, aborted } = await createRig({ streamFormats: [{ url: '/feed', format: { frameLength: () => 0 } }] });
  const { client, server } = await stream('/feed', PLAIN);
  server.end('abc');
  expect((await aborted()).message).toContain('`streamFormats[0].format.frameLength` failed: it returned 0.');
  expect((await client.result()).text).toBe('abc');
});

test.each([
  [{ url: '/a', format: 'sse' }, '`streamFormats`: Use a list.'],
  [[{ url: '/a', fromat: 'sse' }], '`streamFormats[0]`: Unrecognized key: "fromat".'],
  [[{ url: '/a', format: 'SSE' }], '`streamFormats[0].format`: Use one of socket.io, graphql-ws, websocket, sse,'],
  [[{ format: 'sse' }], 'A `format` needs a `url` or a `contentType`'],
  [[{ url: 'a', format: 'sse' }], "`streamFormats[0].url`: Start it with '/' or '**'."],
  [[{ terminal: {} }], '`streamFormats[0].terminal`: Give `event`, `text` or `json`.'],
  [[{ url: '/a' }], 'Give `format`, `terminal` or `heartbeat`.'],
])('%j is refused', (given, message) => {
  expect(() => readStreamFormats(given, () => {})).toThrow(message);
});
