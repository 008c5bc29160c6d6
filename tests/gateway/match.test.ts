import { expect, test } from 'vitest';
import type { Match } from '../../server/model/match/match.js';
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
  ['http://localhost/a', "Start it with '/' or '**'"],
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
