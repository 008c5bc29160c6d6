import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http2, { type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { expect, test } from 'vitest';
import { certificateFor } from '../support/certificate.js';
import { createProxyRig, portOf } from './proxy-rig.js';
import { BRIEFLY, events, messageOf, SSE } from './rig.js';

const credentials = await certificateFor('localhost');

async function serve({ h2 = true, ignoreHTTPSErrors = true } = {}) {
  const rig = await createProxyRig({ ignoreHTTPSErrors });
  const server = h2 ? http2.createSecureServer(credentials) : https.createServer(credentials);
  const host = `localhost:${await portOf(server)}`;
  const socket = tls.connect({
    socket: await rig.tunnel(host),
    ALPNProtocols: ['h2', 'http/1.1'],
    rejectUnauthorized: false,
  });
  await once(
    socket.on('error', () => {}),
    'secureConnect',
  );
  const session =
    socket.alpnProtocol === 'h2'
      ? http2.connect(`https://${host}`, { createConnection: () => socket }).on('error', () => {})
      : undefined;
  const send = (path: string, method = 'GET') => {
    const stream = session!.request({ ':path': path, ':method': method }).on('error', () => {});
    let body = '';
    stream.on('data', (chunk) => (body += chunk));
    const result = new Promise((resolve) =>
      stream.on('close', () => resolve([body, stream.rstCode ? 'reset' : 'end'])),
    );
    return { stream, result };
  };
  const next = async () => (await once(server, 'request')) as [Http2ServerRequest, Http2ServerResponse];
  return { ...rig, server, host, socket, send, next };
}

test.each([
  [true, 'h2'],
  [false, 'http/1.1'],
])('a server with HTTP/2 %s gives the page %s, under the key that the browser trusts', async (h2, protocol) => {
  const { socket, proxy } = await serve({ h2 });
  const spki = socket.getPeerX509Certificate()!.publicKey.export({ type: 'spki', format: 'der' });
  expect(socket.alpnProtocol).toBe(protocol);
  expect(proxy.launchArgs[0]).toContain(createHash('sha256').update(spki).digest('base64'));
});

test("the real server's certificate is verified", async () => {
  const { gateway, server, host, socket } = await serve({ ignoreHTTPSErrors: false });
  let requests = 0;
  server.on('request', () => requests++);
  socket.write(`GET / HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
  await text(socket);
  const message = await messageOf(gateway.holdResponse({ host }).reached(BRIEFLY));
  expect(message).toMatch(/certificate of localhost is not trusted.*ignoreHTTPSErrors/);
  expect(requests).toBe(0);
});

test.each([
  ['release', events('a', 'b'), 'end'],
  ['end', events('a'), 'end'],
  ['cut', events('a'), 'reset'],
] as const)('%s on a frame of an HTTP/2 stream', async (action, body, how) => {
  const { gateway, host, send, next } = await serve();
  const barrier = gateway.holdFrame({ url: `https://${host}/events`, text: 'b' });
  const { result } = send('/events');
  (await next())[1].writeHead(200, SSE).end(events('a', 'b'));
  await barrier[action]();
  expect(await result).toEqual([body, how]);
  expect(gateway.requests({ host })).toMatchObject([{ status: 200, aborted: how === 'reset' }]);
});

test.each(['stream', 'connection'])(
  "the death of the server's %s waits behind a held frame, and the next request passes",
  async (what) => {
    const { gateway, host, send, next } = await serve();
    const barrier = gateway.holdFrame({ host });
    const { result } = send('/events');
    const [{ stream }, response] = await next();
    response.writeHead(200, SSE).write(events('a'));
    await barrier.reached();
    if (what === 'stream') stream.destroy(new Error('died'));
    else stream.session!.destroy();
    await gateway.idle({ quietMs: 20 });
    await barrier.release();
    expect(await result).toEqual([events('a'), 'reset']);
    const again = send('/again');
    (await next())[1].end('ok');
    expect(await again.result).toEqual(['ok', 'end']);
  },
);

test.each([
  ['HEAD', 200],
  ['GET', 204],
  ['GET', 304],
])('%s answered with %s has its headers and no body', async (method, status) => {
  const { gateway, host, send, next } = await serve();
  const { stream, result } = send('/', method);
  const [request, response] = await next();
  response.writeHead(status, { 'set-cookie': ['a=1', 'b=2'] }).end();
  expect((await once(stream, 'response'))[0]).toMatchObject({ ':status': status, 'set-cookie': ['a=1', 'b=2'] });
  expect([await result, request.authority]).toEqual([['', 'end'], host]);
  expect(gateway.requests({ host })).toMatchObject([{ aborted: false }]);
});

test("a page's connection that just closes ends its streams at the server", async () => {
  const { tunnel, host, next } = await serve();
  const plain = await tunnel(host);
  const relay = net.createServer((socket) => socket.pipe(plain).pipe(socket));
  const session = http2.connect(`https://localhost:${await portOf(relay)}`, { rejectUnauthorized: false });
  session
    .on('error', () => {})
    .request()
    .on('error', () => {});
  const [, response] = await next();
  plain.unpipe().resume().end();
  await once(response, 'close');
  expect(response.stream.rstCode).toBe(http2.constants.NGHTTP2_CANCEL);
});

test('an HTTP/2 upload is split and released, and one that is reset does not reach its end', async () => {
  const { gateway, host, send, next } = await serve();
  const barrier = gateway.holdRequest({ host });
  const whole = send('/', 'POST');
  whole.stream.end('abcdef');
  const [[request, response]] = await Promise.all([next(), barrier.split(2)]);
  await once(request, 'readable');
  expect(String(request.read())).toBe('ab');
  await barrier.release();
  response.end(await text(request));
  expect(await whole.result).toEqual(['cdef', 'end']);

  const { stream } = send('/', 'POST');
  stream.write('abc');
  const [partial] = await next();
  stream.destroy(new Error('gone'));
  await new Promise((resolve) => partial.resume().stream.on('close', resolve));
  expect(partial.stream.rstCode).toBe(http2.constants.NGHTTP2_CANCEL);
});

test.each([
  [2, ['abcdef', 'end']],
  [3, ['', 'reset']],
])('a POST that the server refuses %i times is sent again as a browser would', async (refusals, outcome) => {
  const { gateway, server, host, send } = await serve();
  server.on('request', async (request: Http2ServerRequest, response: Http2ServerResponse) => {
    if (refusals-- > 0) request.stream.on('error', () => {}).close(http2.constants.NGHTTP2_REFUSED_STREAM);
    else response.end(await text(request));
  });
  const { stream, result } = send('/', 'POST');
  stream.write('abc');
  await once(server, 'request');
  stream.end('def');
  expect([await result, gateway.requests({ host }).length]).toEqual([outcome, 1]);
});
