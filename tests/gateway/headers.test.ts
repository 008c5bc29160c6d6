import net from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { createProxyRig } from './proxy-rig.js';
import { Client, createRig, type RigOptions } from './rig.js';

describe.each(['through the gateway', 'past it, as in a beforeAll hook'])('%s', (way) => {
  const rigOf = async (options: RigOptions) => {
    const rig = await createProxyRig(options);
    const seen = way === 'through the gateway';
    if (!seen) rig.proxy.serve(undefined);
    const [url, target] = seen ? [rig.url, '/'] : [rig.port.server, `${rig.direct}/`];
    return { ...rig, url, target, get: (request = {}) => new Client(url, { ...request, path: target }) };
  };

  /** A server that answers with these bytes, each part in a write of its own. */
  const answering = (...parts: string[]) =>
    rigOf({
      server: net.createServer({ noDelay: true }, (socket) =>
        socket.on('data', async () => {
          for (const part of parts) await new Promise((resolve) => socket.write(part, resolve)).then(() => nextTurn());
        }),
      ),
    });

  test.each([
    [['HTTP/1.1 200 OK\r\nTrailer: X-Sum\r\nContent-Length: 2\r\n\r\nok']],
    [['HTTP/1.1 200 OK\r\nContent-Length: 2\r\ncontent-length: 2\r\n\r\nok']],
    [['HTTP/1.1 200 OK\r\nContent-Length: 2, 2\r\n\r\nok']],
    [['HT', 'TP/1.1 200 OK\r\nContent-Length: 2\r\nConte', 'nt-Length: 2\r\n\r', '\nok']],
    [
      [
        'HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 2\r\n\r\nok',
      ],
    ],
  ])('a response that browsers take passes, on a pooled socket too: %j', async (parts) => {
    const { get } = await answering(...parts);
    for (let n = 0; n < 2; n++) {
      const client = get({ headers: { connection: 'keep-alive' } });
      expect(await client.result()).toEqual({ how: 'end', text: 'ok' });
    }
  });

  test('a body is not searched for lengths, and two that differ stay an error', async () => {
    const body = 'Content-Length: 1\r\nContent-Length: 1\r\n\r\n';
    const good = await answering(`HTTP/1.1 200 OK\r\nContent-Length: ${body.length}\r\n\r\n`, body);
    expect((await good.get().result()).text).toBe(body);
    const bad = await answering('HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 3\r\n\r\nok');
    expect(await bad.get().closed).toBe('error');
  });

  test('a request may name a trailer that it has no chunks for', async () => {
    const { url, target } = await rigOf({ handler: (_, response) => response.end() });
    const socket = net.connect(Number(new URL(url).port), '127.0.0.1');
    socket.write(`POST ${target} HTTP/1.1\r\nHost: a\r\nTrailer: X\r\nContent-Length: 1\r\nConnection: close\r\n\r\na`);
    expect((await socket.toArray()).join('')).toMatch(/^HTTP\/1.1 200/);
  });

  test('headers named in Connection stay on their hop, both ways', async () => {
    const hop = { Connection: 'keep-alive, X-Hop', 'X-Hop': '1', 'X-Kept': '1' };
    const { get, calls } = await rigOf({ handler: (_, response) => response.writeHead(200, hop).end() });
    const response = await get({ headers: hop }).head;
    for (const { headers } of [calls[0]!.request, response!]) {
      expect([headers['x-hop'], headers['x-kept'], headers.connection]).toEqual([undefined, '1', 'keep-alive']);
    }
  });
});

test.each([
  ['gzip, deflate, br, zstd', 'gzip, deflate, br'],
  ['zstd;q=1, dcb, gzip;q=0.5', 'gzip;q=0.5'],
  ['zstd', 'identity'],
  ['gzip,br', 'gzip,br'],
])('the offer %j reaches the server as %j', async (offer, passed) => {
  const { url, next } = await createRig();
  new Client(url, { headers: { 'accept-encoding': offer } });
  expect((await next()).request.headers['accept-encoding']).toBe(passed);
});

test('a GET that is sent again after a reset is in the journal twice, and a POST is not sent again', async () => {
  let resets = 0;
  const { gateway, url, calls } = await createRig({
    handler: (request, response) => (request.url !== '/' && resets++ % 2 === 0 ? response.destroy() : response.end()),
  });
  const ask = (path: string, method = 'GET') =>
    new Client(url + path, { method, headers: { connection: 'keep-alive' } }).closed;
  expect([await ask('/'), await ask('/dies'), await ask('/dies', 'POST')]).toEqual(['end', 'end', 'error']);
  expect(calls.map(({ request }) => request.method)).toEqual(['GET', 'GET', 'GET', 'POST']);
  expect(gateway.requests('/dies').map(({ method, aborted }) => [method, aborted])).toEqual([
    ['GET', true],
    ['GET', false],
    ['POST', true],
  ]);
});
