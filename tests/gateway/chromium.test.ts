// The forward proxy under a real browser, with nothing of the fixtures.
import http from 'node:http';
import http2 from 'node:http2';
import { chromium } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { senderOf } from '../../server/proxy/sender.js';
import { certificateFor } from '../support/certificate.js';
import { createProxyRig, portOf } from './proxy-rig.js';
import { event, SSE } from './rig.js';

test('a page keeps its origin, its protocol and its workers, and every host can be held', async () => {
  const { gateway, proxy, port } = await createProxyRig({ ignoreHTTPSErrors: true, timeoutMs: 20_000 }, senderOf);
  const posts: string[] = [];
  const secure = http2.createSecureServer(
    { ...(await certificateFor('localhost')), allowHTTP1: true },
    ({ url, method, headers }, response) => {
      if (method === 'POST') posts.push(url);
      if (url.startsWith('/events')) response.writeHead(200, SSE).write(event('a'));
      else if (url === '/sw.js') response.writeHead(200, { 'content-type': 'text/javascript' }).end('');
      else
        response
          .writeHead(200, { 'content-type': 'text/html', 'set-cookie': '__Host-id=1; Secure; Path=/' })
          .end(headers.cookie ?? '');
    },
  );
  new WebSocketServer({ server: secure as never }).on('connection', (socket) => socket.send('hello'));
  const origin = `https://app.localhost:${await portOf(secure)}`;
  const methods: string[] = [];
  const plain = http.createServer(({ method }, response) => {
    methods.push(method!);
    response
      .writeHead(200, { 'access-control-allow-origin': origin, 'access-control-allow-methods': 'PUT' })
      .end('put');
  });
  const api = `http://localhost:${await portOf(plain)}`;

  const browser = await chromium.launch({ ...findChromium(true), args: proxy.launchArgs });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ proxy: { server: port.server } });
  await page.goto(origin);
  const ask = (url: string, method = 'GET') =>
    page.evaluate((call) => fetch(call.url, call).then((response) => response.text(), String), { url, method });
  const protocol = await page.evaluate(
    () => (performance.getEntries()[0] as PerformanceResourceTiming).nextHopProtocol,
  );
  expect([page.url(), protocol, await ask('/cookie')]).toEqual([`${origin}/`, 'h2', '__Host-id=1']);
  expect(await page.evaluate(() => navigator.serviceWorker.register('/sw.js').then(({ scope }) => scope))).toBe(
    `${origin}/`,
  );

  const streams = gateway.holdFrame(`${origin}/events/*`, { all: true });
  await page.evaluate(() => Array.from({ length: 20 }, (_, n) => new EventSource(`/events/${n}`).url));
  await gateway.seen({ url: `${origin}/events/*`, text: 'a', nth: 20 });
  expect([streams.held, await ask('/cookie')]).toEqual([20, '__Host-id=1']);

  const answer = gateway.holdResponse(`${origin}/save`);
  expect((await Promise.all([ask('/save', 'POST'), answer.cut()]))[0]).toContain('Failed to fetch');
  expect(posts).toEqual(['/save']);

  const message = gateway.holdFrame(`${origin.replace('https', 'wss')}/live`);
  const heard = page.evaluate(
    () => new Promise((resolve) => (new WebSocket('/live').onmessage = ({ data }) => resolve(data))),
  );
  expect((await Promise.all([heard, message.release()]))[0]).toBe('hello');

  const put = gateway.holdRequest(`${api}/item`);
  expect((await Promise.all([ask(`${api}/item`, 'PUT'), put.release()]))[0]).toBe('put');
  expect(methods).toEqual(['OPTIONS', 'PUT']);
});
