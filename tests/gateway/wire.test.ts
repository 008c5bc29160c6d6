import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Client, createRig, events, SSE } from './rig.js';

const CONNECTION_HEADERS = /^(connection|keep-alive|transfer-encoding)$/i;
const DECODERS: Record<string, (bytes: Buffer) => Buffer> = {
  gzip: zlib.gunzipSync,
  deflate: zlib.inflateSync,
  br: zlib.brotliDecompressSync,
};
type Options = ConstructorParameters<typeof Client>[1];

const endToEnd = (raw: string[]) => raw.filter((_, at) => !CONNECTION_HEADERS.test(raw[at - (at % 2)]!));

async function observe(origin: string, options: Options) {
  const client = new Client(origin, { ...options, headers: { Host: 'app.test', ...(options?.headers as object) } });
  const interim: unknown[] = [];
  client.request.on('information', ({ statusCode, rawHeaders }) => interim.push([statusCode, rawHeaders]));
  const how = await client.closed;
  const { statusCode, statusMessage, rawHeaders = [], rawTrailers, headers } = client.response ?? {};
  const decode = DECODERS[headers?.['content-encoding'] ?? ''] ?? ((bytes: Buffer) => bytes);
  return {
    how,
    interim,
    statusCode,
    statusMessage,
    rawTrailers,
    headers: endToEnd(rawHeaders),
    body: String(decode(client.bytes)),
  };
}

/** Requires the same result direct, proxied, and proxied past barriers that look at everything and match nothing. */
async function same(rig: Awaited<ReturnType<typeof createRig>>, options: Options = {}) {
  const direct = await observe(rig.direct, options);
  expect(await observe(rig.url, options)).toEqual(direct);
  const never = { url: '**', text: 'never sent' };
  for (const arm of [rig.gateway.holdRequest, rig.gateway.holdResponse, rig.gateway.holdFrame]) arm(never);
  expect(await observe(rig.url, options)).toEqual(direct);
  expect(rig.aborts).toEqual([]);
  return direct;
}

const serving = (handler: http.RequestListener, host?: string) =>
  createRig({
    host,
    handler: (request, response) => {
      response.sendDate = false;
      handler(request, response);
    },
  });

const mirror: http.RequestListener = (request, response) =>
  void buffer(request).then((body) => {
    const hash = createHash('sha1').update(body).digest('hex');
    response.end(JSON.stringify([request.method, request.url, endToEnd(request.rawHeaders), body.length, hash]));
  });

describe('the server gets the same request', () => {
  test.each(['//a//b/', '/a/../b/./c', '/%2F%zz%00?x=%&y=a+b#c', '/a\\b|{}^`', '/?', '/http://x/y'])(
    'path %s',
    async (path) => {
      expect(JSON.parse((await same(await serving(mirror), { path })).body)[1]).toBe(path);
    },
  );

  test.each(['GET', 'DELETE', 'OPTIONS', 'PATCH', 'PROPFIND'])('%s with repeated headers', async (method) => {
    const headers = { 'X-Twice': ['a', 'b'], cookie: 'a=1; b=2', 'x-empty': '', Origin: 'http://app.test' };
    expect((await same(await serving(mirror), { method, headers })).body).toContain('"X-Twice","a","X-Twice","b"');
  });

  test.each([{}, { 'Transfer-Encoding': 'chunked' }, { Expect: '100-continue' }])(
    'an upload with %j',
    async (headers) => {
      const body = Buffer.alloc(3_000_000, 'upload');
      const { body: seen, interim } = await same(await serving(mirror), { method: 'POST', body, headers });
      expect([JSON.parse(seen)[3], interim.length]).toEqual([body.length, 'Expect' in headers ? 1 : 0]);
    },
  );

  test.each(['127.0.0.1', '::1', 'localhost'])('on %s', async (host) => {
    expect((await same(await serving(mirror, host))).statusCode).toBe(200);
  });
});

describe('the client gets the same response', () => {
  const cases: Record<string, [Options, http.RequestListener]> = {
    'status text, repeated headers and cookies': [
      {},
      (_, response) => {
        const cookies = [
          'Set-Cookie',
          'a=1; Domain=app.test',
          'X-A',
          '1',
          'set-cookie',
          'b=2; Secure',
          'X-A',
          'caf\xE9',
        ];
        response.writeHead(299, 'Fine By Me', [...cookies, 'Content-Length', '2']).end(Buffer.from('ok'));
      },
    ],
    'a redirect': [{}, (_, response) => response.writeHead(303, { Location: 'http://app.test/next' }).end()],
    HEAD: [{ method: 'HEAD' }, (_, response) => response.writeHead(200, { 'Content-Length': 1234 }).end()],
    '204': [{}, (_, response) => response.writeHead(204, SSE).end()],
    '304': [{}, (_, response) => response.writeHead(304, { ETag: '"1"', 'Content-Length': 9 }).end()],
    'a range': [
      { headers: { Range: 'bytes=2-4' } },
      ({ headers }, response) =>
        response.writeHead(206, { 'Content-Range': `${headers.range}/9`, 'Content-Length': 3 }).end('cde'),
    ],
    'early hints and trailers': [
      {},
      (_, response) => {
        response.writeEarlyHints({ link: '</a.css>; rel=preload' });
        response.writeHead(200, { Trailer: 'X-Sum' }).addTrailers({ 'X-Sum': '1' });
        response.end('body');
      },
    ],
    'a death in mid-body': [
      {},
      (_, response) => response.writeHead(200, SSE).write(`${events('a')}data: b`, () => response.destroy()),
    ],
    'a death before the head': [{ method: 'POST' }, (_, response) => response.destroy()],
    'an unfinished last event': [{}, (_, response) => response.writeHead(200, SSE).end('data: a\n\ndata: b\n')],
    'an encoding that the gateway cannot read': [
      {},
      (_, response) => response.writeHead(200, { ...SSE, 'Content-Encoding': 'zstd' }).end('xyz'),
    ],
  };
  test.each(Object.keys(cases))('%s', async (name) => {
    const [options, handler] = cases[name]!;
    const rig = await serving(handler);
    // A client that keeps its connection is one that can be sent trailers.
    await same(rig, { ...options, agent: new http.Agent({ keepAlive: name.includes('trailers') }) });
    expect(rig.calls).toHaveLength(3);
  });

  describe.each([
    ['gzip', zlib.createGzip, zlib.gzipSync],
    ['deflate', zlib.createDeflate, zlib.deflateSync],
    ['br', zlib.createBrotliCompress, zlib.brotliCompressSync],
  ])('%s', (encoding, compressor, compress) => {
    test('whole, byte for byte', async () => {
      const body = compress('{"a":1}');
      const rig = await serving((_, response) => response.setHeader('Content-Encoding', encoding).end(body));
      expect((await same(rig)).body).toBe('{"a":1}');
      const client = new Client(rig.url);
      await client.closed;
      expect(client.bytes).toEqual(body);
    });

    test.each(['text/event-stream', 'application/json', 'text/plain'])('streamed as %s', async (type) => {
      const rig = await serving((_, response) => {
        const writer = compressor();
        writer.pipe(response.writeHead(200, { 'Content-Type': type, 'Content-Encoding': encoding }));
        writer.write(events('a'));
        writer.flush(() => writer.end(events('b').repeat(5000)));
      });
      expect((await same(rig)).body).toHaveLength(events('a').length * 5001);
    });
  });

  test.each(['HTTP/1.0 200 OK', 'HTTP/1.1 200 '])('delimited by the close, after %j', async (line) => {
    const server = net.createServer((socket) =>
      socket.once('data', () => socket.end(`${line}\r\nContent-Type: text/event-stream\r\n\r\n${events('a', 'b')}`)),
    );
    const rig = await createRig({ server });
    expect(await same(rig)).toMatchObject({ how: 'end', body: events('a', 'b') });
    expect(rig.gateway.frames()).toHaveLength(4);
  });
});

test('an HTTP/1.0 client gets no chunks', async () => {
  const { url } = await serving((_, response) => response.writeHead(200, SSE).end(events('a')));
  const socket = net.connect(Number(new URL(url).port), '127.0.0.1');
  socket.write('GET / HTTP/1.0\r\nHost: app.test\r\n\r\n');
  expect((await text(socket)).split('\r\n\r\n')[1]).toBe(events('a'));
});

test('a refused Expect sends no body', async () => {
  const { url, server } = await createRig();
  server.on('checkContinue', (_, response: http.ServerResponse) => response.writeHead(413).end());
  const request = http.request(url, { method: 'PUT', headers: { Expect: '100-continue', 'Content-Length': 9 } });
  let invited = false;
  request.on('continue', () => (invited = true)).on('error', () => {});
  expect([(await once(request, 'response'))[0].statusCode, invited]).toEqual([413, false]);
  request.destroy();
});

test.each(['before the head', 'in mid-stream', 'in mid-upload'])(
  "the client's abort %s reaches the server",
  async (when) => {
    const { gateway, url, next } = await createRig();
    const request = http.request(url, { method: 'POST', agent: false }).on('error', () => {});
    if (when === 'in mid-upload') request.write('a part');
    else request.end();
    const { response } = await next();
    if (when === 'in mid-stream') {
      response.writeHead(200, SSE).flushHeaders();
      await once(request, 'response');
    }
    request.destroy();
    await once(response, 'close');
    expect(gateway.requests()).toMatchObject([{ aborted: true }]);
  },
);

test('an offer of HTTP/2 is declined, and its request can still be held', async () => {
  const { gateway, url } = await serving(mirror);
  const barrier = gateway.holdRequest({ json: { n: 1 } });
  const headers = { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': 'AA' };
  const client = new Client(url, { method: 'POST', headers, body: '{"n":1}' });
  await barrier.release();
  expect(JSON.parse((await client.result()).text)[3]).toBe(7);
});

test('an upgrade to another protocol is piped', async () => {
  const { url, server } = await createRig();
  server.on('upgrade', (_, socket: net.Socket) => {
    socket.write('HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n');
    socket.pipe(socket);
  });
  const request = http.get(url, { headers: { Connection: 'Upgrade', Upgrade: 'echo' } });
  const [, socket] = (await once(request, 'upgrade')) as [unknown, net.Socket];
  expect(await text(socket.end('hello'))).toBe('hello');
});

test("a redirect to the server's own port stays behind the gateway", async () => {
  const { url, direct } = await serving(({ socket }, response) =>
    response.writeHead(303, { Location: `http://localhost:${socket.localPort}/next?a=1` }).end(),
  );
  expect((await new Client(url).head)!.headers.location).toBe(`${url}/next?a=1`);
  expect(url).not.toBe(direct);
});

test('the gateway listens on loopback only, and reuses its sockets to the server', async () => {
  const { url, calls } = await serving(mirror);
  const agent = new http.Agent({ keepAlive: true });
  const client = new Client(url, { agent });
  await client.closed;
  await new Client(url, { agent }).closed;
  expect(new URL(url).hostname).toBe('127.0.0.1');
  expect(calls[1]!.request.socket).toBe(calls[0]!.request.socket);
});
