import { expect, test } from 'vitest';
import type { Match } from '../../server/model/match/match.js';
import type { Gateway } from '../../server/session/api.js';
import { Client, createRig } from './rig.js';

test('a URL matches as a glob, a RegExp or a predicate', async () => {
  const { gateway, url } = await createRig({ handler: (_, response) => response.end() });
  const paths = ['/api', '/api/a', '/api/a/b', '/api/a?since=3', '/caf%C3%A9', '/a.b', '/axb'];
  for (const path of paths) await new Client(url + path).closed;
  const found = (match: Match) => gateway.requests(match).map((entry) => entry.url);
  expect(found('/api')).toEqual(['/api']);
  expect(found('/api/*')).toEqual(['/api/a', '/api/a?since=3']);
  expect(found('/api/**')).toEqual(['/api/a', '/api/a/b', '/api/a?since=3']);
  expect(found('**/b')).toEqual(['/api/a/b']);
  expect(found('/api/a?since=*')).toEqual(['/api/a?since=3']);
  expect(found('/café')).toEqual(['/caf%C3%A9']);
  expect(found('/a.b')).toEqual(['/a.b']);
  expect(found({ url: /since=\d/g })).toEqual(['/api/a?since=3']);
  expect(found({ url: ({ searchParams }) => searchParams.has('since') })).toEqual(['/api/a?since=3']);
  expect(found({ url: '/api/**', nth: 2 })).toEqual(['/api/a/b']);
});

test('`json` is a subset or a predicate, and what is not JSON does not match', async () => {
  const { gateway, url } = await createRig({ handler: (_, response) => response.end() });
  const body = JSON.stringify({ list: [{ id: 1, tags: ['a', 'b'] }, { id: 2 }], none: null });
  await new Client(url, { method: 'POST', body, headers: { 'X-User': 'ann' } }).closed;
  await new Client(url, { method: 'POST', body: 'not JSON' }).closed;
  const count = (match: Match) => gateway.requests(match).length;
  expect(count({ json: { list: [{ id: 2 }, { tags: ['b'] }], none: null } })).toBe(1);
  expect(count({ json: { list: [{ id: 2, tags: ['b'] }] } })).toBe(0);
  expect(count({ json: { list: { 0: { id: 1 } } } })).toBe(0);
  expect(count({ json: () => true })).toBe(1);
  expect(count({ text: /JSON$/ })).toBe(1);
  expect(count({ request: { headers: { 'x-USER': 'ann' } } })).toBe(1);
});

test.each([
  [{ uri: '/a' }, 'Unknown key `uri` in the match of holdRequest(). Did you mean `url`?'],
  [{ event: 'done' }, '`event` can never match in holdRequest()'],
  ['localhost/a', "Start it with '/' or '**'"],
  [{ host: 'https://a.test' }, 'Give only the host'],
  [{ service: 'modle' }, '`service` in the match of holdRequest() is "modle". Use one of \'app\'.'],
  [{ nth: 0 }, 'Use a whole number from 1'],
  [undefined, 'must be an object'],
])('the match %j is refused', async (match, message) => {
  const { gateway } = await createRig();
  expect(() => gateway.holdRequest(match as Match)).toThrow(message);
});

test('unknown options are refused', async () => {
  const { gateway } = await createRig();
  expect(() => gateway.holdFrame('/a', { optinal: true } as object)).toThrow('Did you mean `optional`?');
  await expect(gateway.holdFrame('/a').release({ gap: 1 } as object)).rejects.toThrow('Did you mean `gapMs`?');
  await expect(gateway.holdRequest('/a').respond({ status: 99 })).rejects.toThrow('from 200 to 599');
  await expect(gateway.holdRequest('/a').step()).rejects.toThrow('arm it with { all: true }');
});

const TOO_LONG = 2 ** 31;
test.each<[string, (gateway: Gateway) => unknown]>([
  ['`status` in fail() is 5003. Use a whole number from 200 to 599', (gateway) => gateway.fail('/', { status: 5003 })],
  ['`status` in respond() is null', (gateway) => gateway.holdRequest('/').respond({} as never)],
  ['`status` in the match of requests() is 5003', (gateway) => gateway.requests({ status: 5003 })],
  ['`timeoutMs` in reached() is 2147483648', (gateway) => gateway.holdFrame('/').reached({ timeoutMs: TOO_LONG })],
  ['`timeoutMs` in reached() is 2147483648', (gateway) => gateway.fail('/').reached({ timeoutMs: TOO_LONG })],
  ['`timeoutMs` in seen() is Infinity', (gateway) => gateway.seen('/', { timeoutMs: Infinity })],
  ['`timeoutMs` in idle() is 2147483648', (gateway) => gateway.idle({ timeoutMs: TOO_LONG })],
  ['`quietMs` in idle() is 2147483648', (gateway) => gateway.idle({ quietMs: TOO_LONG })],
  ['`gapMs` in release() is 2147483648', (gateway) => gateway.holdFrame('/').release({ gapMs: TOO_LONG })],
  ['`optional` in holdFrame() is "no"', (gateway) => gateway.holdFrame('/', { optional: 'no' as never })],
])('%s', async (message, call) => {
  const { gateway } = await createRig();
  await expect(async () => call(gateway)).rejects.toThrow(message);
});

test('the longest time-out is waited for', async () => {
  const { gateway } = await createRig();
  await expect(gateway.idle({ timeoutMs: TOO_LONG - 1, quietMs: 30 })).resolves.toBeUndefined();
});

test.each([false, true])('SSE under another content type is named as that (length known: %s)', async (known) => {
  const body = 'event: done\ndata: {}\n\n';
  const headers = { 'content-type': 'text/plain', ...(known && { 'content-length': body.length }) };
  const { gateway, url } = await createRig({ handler: (_, response) => response.writeHead(200, headers).end(body) });
  const barrier = gateway.holdFrame({ url: '/events', event: 'done' });
  await new Client(`${url}/events`).closed;
  await expect(barrier.reached({ timeoutMs: 1 })).rejects.toThrow(/content type is text\/plain.*format: 'sse'/);
});

test.each([
  [(json: any) => json.missing.field, 'threw TypeError'],
  [async () => false, 'is async, so it would match everything'],
])('a bad predicate fails its test, and the traffic goes on', async (json, message) => {
  const { gateway, stream, aborted } = await createRig();
  gateway.holdFrame({ json });
  const { client, server } = await stream();
  server.end('data: {}\n\n');
  expect((await aborted()).message).toContain(message);
  expect(await client.result()).toEqual({ how: 'end', text: 'data: {}\n\n' });
});
