import { expect, type Page } from 'holdframe';
import { logOf, start, test } from './origin.js';

/** It opens a stream when asked, and tells every tab what comes of it. */
const WORKER = `const tabs = new BroadcastChannel('worker');
  const read = ({ data: url }) => {
    const source = url.startsWith('ws') ? new WebSocket(url) : new EventSource(url);
    source.onmessage = ({ data }) => tabs.postMessage(data);
    source.onerror = source.onclose = () => (source.close(), tabs.postMessage('error'));
  };
  onmessage = read;
  onconnect = ({ ports }) => (ports[0].onmessage = read);`;

const JOIN = {
  shared: "window.port = new SharedWorker('/worker.js').port",
  service:
    "window.port = (await navigator.serviceWorker.register('/worker.js'), await navigator.serviceWorker.ready).active",
};
const join = (page: Page, kind: keyof typeof JOIN) =>
  page.evaluate(
    `(async () => { ${JOIN[kind]}; new BroadcastChannel('worker').onmessage = (e) => log.push(e.data); })()`,
  );

test.beforeEach(async ({ page, origin }) => {
  origin.scripts['/worker.js'] = WORKER;
  origin.scripts['/sw.js'] = `addEventListener('activate', () => clients.claim());
    addEventListener('fetch', (event) => event.respondWith(fetch(event.request).catch(() => new Response('no network'))));`;
  await page.goto('/');
});

for (const [kind, secondTab] of [
  ['shared', 'before'],
  ['shared', 'after'],
  ['service', 'before'],
  ['service', 'after'],
] as const) {
  test(`a ${kind} worker is cut with the last tab that uses it, opened ${secondTab} it`, async ({
    page,
    origin,
    tab,
  }) => {
    let other = secondTab === 'before' ? await tab.open('/') : undefined;
    await join(page, kind);
    await page.evaluate("port.postMessage('/stream')");
    const stream = (await origin.next()).writeHead(200, { 'content-type': 'text/event-stream' });
    other ??= await tab.open('/');
    await join(other.page, kind);

    await tab.freeze({ connections: 'cut' });
    stream.write('data: alive\n\n');
    await expect.poll(() => logOf(other.page)).toEqual(['alive']);
    await other.freeze({ connections: 'cut' });
    await other.thaw();
    await expect.poll(() => logOf(other.page)).toEqual(['alive', 'error']);
  });
}

test('a tab that does not use a shared worker does not keep its socket going', async ({
  page,
  origin,
  gateway,
  tab,
}) => {
  const other = await tab.open('/');
  const sendToOther = await origin.stream(other.page, 'events');
  await join(page, 'shared');
  await page.evaluate("port.postMessage('ws://' + location.host + '/socket')");
  await expect.poll(() => origin.sockets.clients.size).toBe(1);
  await tab.freeze({ connections: 'stall' });
  for (const socket of origin.sockets.clients) socket.send('lost');
  await gateway.seen({ text: 'lost' });
  sendToOther('heard');
  await expect.poll(() => logOf(other.page)).toEqual(['heard']);
  await tab.thaw();
  await gateway.idle();
  expect(await logOf(page)).toEqual([]);
});

test('offline ends open streams, fails new requests and tells the page', async ({
  page,
  origin,
  tab,
  browser,
  gateway,
}) => {
  const stranger = await browser.newPage();
  await stranger.goto('/');
  const sendToStranger = await origin.stream(stranger, 'events');
  for (const reader of ['events', 'fetch', 'socket'] as const) (await origin.stream(page, reader))('open');
  await expect.poll(() => logOf(page)).toHaveLength(3);
  await page.evaluate('log.length = 0; onoffline = ononline = ({ type }) => log.push(type)');
  await expect(tab.online()).rejects.toThrow('Call tab.offline() first');

  await tab.offline();
  await start(page, 'fetch', '/never');
  await expect.poll(() => logOf(page)).toEqual(['offline', 'error', 'error', 'error', 'error']);
  await expect(tab.offline()).rejects.toThrow('Call tab.online() first');
  sendToStranger('heard');
  await expect(stranger.locator('p')).toHaveText('heard');
  expect((await page.request.get(gateway.url)).ok()).toBe(true);

  await tab.online();
  (await origin.stream(page, 'fetch'))('back');
  await expect.poll(async () => (await logOf(page)).slice(5)).toEqual(['online', 'back']);
  expect(origin.calls.map(({ url }) => url)).not.toContain('/never');
  await stranger.close();
});

test('offline reaches a service worker and a shared worker', async ({ page, origin, tab }) => {
  await join(page, 'shared');
  await page.evaluate("port.postMessage('/stream')");
  (await origin.next()).writeHead(200, { 'content-type': 'text/event-stream' }).write('data: open\n\n');
  await page.evaluate("navigator.serviceWorker.register('/sw.js').then(() => {})");
  await page.waitForFunction('navigator.serviceWorker.controller && log.length');
  await tab.offline();
  await expect.poll(() => logOf(page)).toEqual(['open', 'error']);
  await start(page, 'fetch', '/never');
  await page.evaluate("port.postMessage('/never')");
  await expect.poll(async () => (await logOf(page)).sort()).toEqual(['end', 'error', 'error', 'no network', 'open']);
  expect(origin.calls.map(({ url }) => url)).toEqual(['/stream']);
});
