import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, type BrowserContext, type Page } from 'holdframe';
import { certificateFor } from '../../support/certificate.js';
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

const { cert, key } = await certificateFor('localhost');
const clientCertificates = [{ origin: 'https://localhost', cert: Buffer.from(cert), key: Buffer.from(key) }];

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

test.describe('`allowedHosts` also', () => {
  test.use({ allowedHosts: [] });

  test.describe(() => {
    test.use({ app: undefined });
    test('holds in a test with no app', async ({ page, serve }) => {
      await expect(page.goto(await serve((_, response) => response.end('reached')))).rejects.toThrow('net::ERR');
    });
  });

  test('refuses a context that would go past the proxy', async ({ browser }) => {
    await expect(browser.newContext({ clientCertificates })).rejects.toThrow('`allowedHosts` cannot be kept');
  });
});

test.describe(() => {
  test.use({ clientCertificates });
  test('a fault on the connections of a context that goes past the proxy is refused', async ({
    page,
    serve,
    tab,
    _run,
  }) => {
    await page.goto(await serve((_, response) => response.end('reached')));
    await expect(tab.freeze({ connections: 'cut' })).rejects.toThrow('goes past the gateway');
    await expect(tab.offline()).rejects.toThrow('goes past the gateway');
    expect(_run.broken.splice(0)).toHaveLength(2);
  });
});

test.describe('a context of a beforeAll hook', () => {
  const usersProxy = createServer(({ url }, response) => response.end(`proxied ${url}`));
  let page: Page;
  test.use({
    app: undefined,
    allowedHosts: ['*.allowed.localhost'],
    proxy: async ({}, use) => {
      if (!usersProxy.listening) await once(usersProxy.listen(0, '127.0.0.1'), 'listening');
      await use({ server: `http://127.0.0.1:${(usersProxy.address() as AddressInfo).port}` });
    },
  });
  test.beforeAll(async ({ browser }) => void (page = await browser.newPage()));
  test.afterAll(async () => {
    await page.close();
    usersProxy.close().closeAllConnections();
  });
  const at = (host: string) => `http://${host}.localhost:${(usersProxy.address() as AddressInfo).port}/`;

  test("has the user's proxy and `allowedHosts`", async () => {
    expect(await (await page.goto(at('a.allowed')))!.text()).toBe(`proxied ${at('a.allowed')}`);
    await expect(page.goto(at('other'))).rejects.toThrow('net::ERR');
  });

  test.describe(() => {
    test.use({ allowedHosts: [] });
    test('follows the list of the test that is running', async () => {
      await expect(page.request.get(at('a.allowed'), { failOnStatusCode: true })).rejects.toThrow();
    });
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
