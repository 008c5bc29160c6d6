import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, type BrowserContext } from 'holdframe';
import { logOf, start, test as base } from './origin.js';

const test = base.extend<{ serve: (listener: RequestListener) => Promise<string> }>({
  serve: async ({}, use) => {
    const server = createServer();
    await use(async (listener) => {
      await once(server.on('request', listener).listen(0, '127.0.0.1'), 'listening');
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    });
    server.close().closeAllConnections();
  },
});

const STREAM = { 'content-type': 'text/event-stream', 'access-control-allow-origin': '*' };
const hello: RequestListener = (_, response) => response.writeHead(200, STREAM).write('data: hello\n\n');

test('a stream to another host is held, and is cut when its tab freezes', async ({ page, serve, gateway, tab }) => {
  const url = `${await serve(hello)}/stream`;
  await page.goto('/');
  await tab.open('/');
  const frame = gateway.holdFrame({ url, tab });
  await start(page, 'events', url);
  await frame.release();
  expect(await logOf(page)).toEqual(['hello']);
  await tab.freeze({ connections: 'cut' });
  await tab.thaw();
  await expect.poll(() => logOf(page)).toEqual(['hello', 'error']);
});

test('so is one of a context or a browser that the test opens', async ({ browser, playwright, serve, gateway }) => {
  const url = `${await serve(hello)}/stream`;
  const own = await playwright.chromium.launch();
  for (const context of [await browser.newContext(), await own.newContext()]) {
    const page = await context.newPage();
    await page.goto(gateway.url);
    const frame = gateway.holdFrame({ url, tab: page });
    await start(page, 'events', url);
    await frame.release();
    expect(await logOf(page)).toEqual(['hello']);
    await context.close();
  }
  await own.close();
});

test("the user's own proxy is chained", async ({ browser, serve, gateway }) => {
  const server = await serve(({ url }, response) => response.end(`proxied ${url}`));
  const page = await browser.newPage({ proxy: { server } });
  await page.goto('http://only-the-proxy-knows.test/list');
  await expect(page.locator('body')).toHaveText('proxied http://only-the-proxy-knows.test/list');
  expect(gateway.requests({ host: 'only-the-proxy-knows.test', url: '/list' })).toHaveLength(1);
  await page.close();
});

test.describe(() => {
  test.use({ allowedHosts: [] });
  test('`allowedHosts` refuses other hosts, to the page and to `request`', async ({ page, request, serve }) => {
    let calls = 0;
    const url = await serve((_, response) => response.writeHead(200, STREAM).end(`${++calls}`));
    await page.goto('/');
    await start(page, 'fetch', url);
    await expect.poll(() => logOf(page)).toEqual(['error']);
    await expect(request.get(url, { failOnStatusCode: true })).rejects.toThrow();
    expect([calls, (await request.get('/')).status()]).toEqual([0, 200]);
  });
});

test.describe('a context that outlives a test', () => {
  let context: BrowserContext;
  test.beforeAll(async ({ browser }) => {
    context = await browser.newContext();
    await context.newPage();
  });
  test.afterAll(() => context.close());
  for (const n of [1, 2]) {
    test(`is followed in test ${n}`, async ({ origin, gateway }) => {
      const page = context.pages()[0]!;
      await page.goto(gateway.url);
      const frame = gateway.holdFrame({ tab: page });
      (await origin.stream(page, 'events'))('hello');
      await frame.release();
      expect(await logOf(page)).toEqual(['hello']);
    });
  }
});
