import { expect } from 'holdframe';
import { logOf, start, test } from './origin.js';

test.beforeEach(({ page }) => page.goto('/'));

test("`tab` picks one tab's request from identical ones", async ({ page, origin, gateway, tab }) => {
  const other = await tab.open('/');
  for (let n = 0; n < 10; n++) {
    const [mine, theirs] = n % 2 ? [tab, other] : [other, tab];
    const barrier = gateway.holdRequest({ url: '/same', tab: mine });
    await start(theirs.page, 'fetch', '/same');
    (await origin.next()).end();
    await start(mine.page, 'fetch', '/same');
    await barrier.respond({ status: 200, body: `mine ${n}` });
    expect(await logOf(mine.page)).toContain(`mine ${n}`);
  }
  expect(gateway.requests({ url: '/same', tab: page })).toHaveLength(10);
});

for (const reader of ['events', 'socket'] as const) {
  test(`${reader}: one tab is cut while another goes on`, async ({ page, origin, gateway, tab }) => {
    const other = await tab.open('/');
    const sends = [await origin.stream(page, reader), await origin.stream(other.page, reader)];
    const barrier = gateway.holdFrame({ tab: other });
    for (const send of sends) send('hello');
    await expect(page.locator('p')).toHaveText('hello');
    expect(await gateway.cut({ tab })).toEqual({ delivered: true });
    await barrier.release();
    expect([await logOf(page), await logOf(other.page)]).toEqual([['hello', 'error'], ['hello']]);
  });
}

test("a freeze cuts this tab's connections only, held requests too", async ({ page, origin, gateway, tab }) => {
  const other = await tab.open('/');
  await origin.stream(page, 'events');
  const sendToOther = await origin.stream(other.page, 'events');
  const post = gateway.holdRequest('/send');
  await start(page, 'fetch', '/send', { method: 'POST' });
  await tab.freeze({ connections: 'cut' });
  sendToOther('still here');
  await expect(other.page.locator('p')).toHaveText('still here');
  expect(await post.release()).toEqual({ delivered: false });
  await tab.thaw();
  await expect.poll(() => logOf(page)).toEqual(['error', 'error']);
  expect(origin.calls.map(({ url }) => url)).not.toContain('/send');
});

test('a freeze can stall the connections, so that they stay open and silent', async ({
  page,
  origin,
  gateway,
  tab,
}) => {
  const sendStalled = await origin.stream(page, 'fetch');
  await tab.freeze({ connections: 'stall' });
  sendStalled('lost');
  await gateway.seen({ text: 'lost' });
  await tab.thaw();
  (await origin.stream(page, 'fetch'))('new');
  await expect(page.locator('p')).toHaveText('new');
  expect(await logOf(page)).toEqual(['new']);
});

test("a context of the spec's own is followed too", async ({ browser, origin, gateway }) => {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(gateway.url);
  const barrier = gateway.holdFrame({ tab: page });
  (await origin.stream(page, 'events'))('hello');
  await barrier.release();
  expect(await logOf(page)).toEqual(['hello']);
  await context.close();
});

test('two tabs that ask at the same moment are told apart, and the server sees no mark', async ({
  page,
  origin,
  gateway,
  tab,
}) => {
  const other = await tab.open('/');
  for (const one of [page, other.page]) {
    await one.evaluate("new BroadcastChannel('go').onmessage = () => void readers.fetch('/list')");
  }
  for (let n = 0; n < 20; n++) {
    const barrier = gateway.holdResponse({ url: '/list', tab: other });
    await page.evaluate("new BroadcastChannel('go').postMessage(1)");
    for (const _ of [1, 2]) (await origin.next()).end('free');
    await barrier.respond({ status: 200, body: `held ${n}` });
    expect(await logOf(other.page)).toContain(`held ${n}`);
  }
  const names = [...origin.calls.map(({ response }) => response.req.rawHeaders), gateway.requests()];
  expect(JSON.stringify(names)).not.toMatch(/holdframe-tab/i);
});

test("a tab's mark causes no preflight, and leaves the spec's own headers", async ({ page, origin, backend, tab }) => {
  await page.setExtraHTTPHeaders({ accept: 'text/mine' });
  await tab.open('/');
  await start(page, 'fetch', `${backend.url()}/elsewhere`);
  expect((await origin.next()).req).toMatchObject({ method: 'GET', headers: { accept: 'text/mine' } });
});

test("a dedicated worker's traffic is its tab's, and skips the cache", async ({ page, origin, gateway, tab }) => {
  const other = await tab.open('/');
  const first = gateway.holdResponse({ url: '/list', tab });
  await start(page, 'worker', '/list');
  (await origin.next()).end('old');
  await first.reached();
  await start(page, 'worker', '/list');
  (await origin.next()).end('new');
  await expect(page.locator('p')).toHaveText('end');

  await origin.stream(other.page, 'worker');
  await other.freeze({ connections: 'cut' });
  await other.thaw();
  await expect(other.page.locator('p')).toHaveText('error');
  expect(await first.release()).toEqual({ delivered: true });
});

test("a request that a service worker passes on is still its tab's", async ({ page, origin, gateway, tab }) => {
  const ready = page.evaluate("navigator.serviceWorker.register('/sw.js').then(() => navigator.serviceWorker.ready)");
  const script = "addEventListener('fetch', (event) => event.respondWith(fetch(event.request)))";
  (await origin.next()).setHeader('content-type', 'text/javascript').end(script);
  await ready;
  const other = await tab.open('/');
  const barrier = gateway.holdRequest({ url: '/list', tab: other });
  await start(other.page, 'fetch', '/list');
  await barrier.respond({ status: 200, body: 'mine' });
  expect(await logOf(other.page)).toContain('mine');
});
