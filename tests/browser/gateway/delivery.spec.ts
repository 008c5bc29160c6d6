import { expect } from 'holdframe';
import { logOf, start, test } from './origin.js';

// No assertion here retries: each holds only if the action before it waited for the page.

test.beforeEach(({ page }) => page.goto('/'));

for (const reader of ['events', 'fetch', 'socket'] as const) {
  test(`${reader}: an action resolves once the page has the frame and has painted it`, async ({
    page,
    origin,
    gateway,
    tab,
  }) => {
    const send = await origin.stream(page, reader);
    const painted = await tab.watch('p');
    const barrier = gateway.holdFrame('/stream');
    const words = Array.from({ length: 20 }, (_, n) => `word ${n}`);
    for (const [n, word] of words.entries()) {
      send(word);
      await barrier.step();
      expect(await logOf(page)).toEqual(words.slice(0, n + 1));
    }
    const shown = new Set<string>();
    await expect(painted).toAlways(({ text }) => shown.add(text).has(text));
    expect([...shown].filter(Boolean)).toEqual(words);
  });

  test(`${reader}: a cut loses no frame that was ahead of it, and gives one error`, async ({
    page,
    origin,
    gateway,
  }) => {
    for (let n = 0; n < 15; n++) {
      const barrier = gateway.holdFrame({ text: 'held' });
      const send = await origin.stream(page, reader);
      send(`ahead ${n}`);
      send('held');
      await barrier.cut();
      expect((await logOf(page)).slice(n * 2)).toEqual([`ahead ${n}`, 'error']);
    }
  });
}

test('a cut request is not resent on a reused socket, and neither is one whose response is cut', async ({
  page,
  origin,
  gateway,
}) => {
  for (let n = 0; n < 5; n++) {
    await page.evaluate("fetch('/').then((response) => response.text())");
    const request = gateway.holdRequest('/save');
    await start(page, 'fetch', '/save', { method: 'POST', body: 'x' });
    await request.cut();

    await page.evaluate("fetch('/').then((response) => response.text())");
    const response = gateway.holdResponse('/save');
    await start(page, 'fetch', '/save', { method: 'POST', body: 'x' });
    (await origin.next()).end('saved');
    await response.cut();
  }
  expect(await logOf(page)).toEqual(Array(10).fill('error'));
  expect([gateway.requests('/save').length, origin.calls.length]).toEqual([10, 5]);
});

test('an EventSource retries after a network error, and closes for good after a 502', async ({ page, gateway }) => {
  for (const status of [undefined, 502]) {
    const failure = gateway.fail('/stream', { status, times: 1 });
    await start(page, 'events', '/stream');
    await failure.reached();
  }
  expect(await logOf(page)).toEqual(['error', 'closed']);
});

test('a released response has been read, and a second identical GET does not wait behind it', async ({
  page,
  origin,
  gateway,
}) => {
  const barrier = gateway.holdResponse('/list');
  await start(page, 'fetch', '/list');
  (await origin.next()).setHeader('cache-control', 'max-age=60').end('old');
  await barrier.reached();
  await start(page, 'fetch', '/list');
  (await origin.next()).end('new');
  await expect(page.locator('p')).toHaveText('end');
  await barrier.release();
  expect(await logOf(page)).toEqual(['new', 'end', 'old', 'end']);
});

test('an action resolves although the page is frozen, hidden, not reading, or sent on to a held address', async ({
  page,
  origin,
  gateway,
  tab,
}) => {
  const send = await origin.stream(page, 'events');
  const frames = gateway.holdFrame('/stream');
  send('to the hidden');
  send('to the frozen');
  await tab.hide();
  await frames.step();
  expect(await logOf(page)).toEqual(['to the hidden']);
  await tab.freeze();
  await frames.reached();
  expect(await frames.release()).toEqual({ delivered: true });
  expect(await logOf(page)).toHaveLength(1);
  await tab.thaw();
  await expect(page.locator('p')).toHaveText('to the frozen');

  const unread = gateway.holdResponse('/unread');
  await page.evaluate("void fetch('/unread').then((response) => (window.kept = response))");
  (await origin.next()).setHeader('cache-control', 'no-store').end('body');
  await unread.release();
  expect(await page.evaluate('kept.status')).toBe(200);

  const [redirect, target] = [gateway.holdResponse('/old'), gateway.holdRequest('/new')];
  await page.evaluate("location.href = '/old'");
  (await origin.next()).writeHead(302, { location: '/new' }).end();
  await redirect.release();
  await target.respond({ status: 200, headers: { 'content-type': 'text/html' }, body: '<h1>New</h1>' });
  expect(await page.getByRole('heading').count()).toBe(1);
});

test('the page sees no header of the gateway, and gets no cookie from it', async ({ page, origin, context }) => {
  const headers = page.evaluate("fetch('/plain').then((response) => [...response.headers.keys()])");
  const response = await origin.next();
  response.sendDate = false;
  response.end('ok');
  expect(await headers).toEqual(['connection', 'content-length', 'keep-alive']);
  expect(await context.cookies()).toEqual([]);
});

test("Playwright's `request` goes through the gateway", async ({ request, gateway }) => {
  const barrier = gateway.holdRequest('/api');
  const [response] = await Promise.all([request.get('/api'), barrier.respond({ status: 418 })]);
  expect(response.status()).toBe(418);
});

test('`first` tells a barrier from a locator', async ({ page, origin, gateway }) => {
  const [retry, answer] = [gateway.holdRequest('/retry'), page.getByText('answer')];
  const send = await origin.stream(page, 'events');
  send('answer');
  expect(await gateway.first(retry, answer)).toBe(answer);
  await start(page, 'fetch', '/retry');
  expect(await gateway.first(page.getByText('never'), retry)).toBe(retry);
});

test("when held connections fill the browser's six, the error says so", async ({ page, gateway }) => {
  const held = gateway.holdRequest('/item/*', { all: true });
  for (let n = 0; n < 7; n++) await start(page, 'fetch', `/item/${n}`);
  await expect.poll(() => held.held).toBe(6);
  await expect(gateway.seen({ url: '/item/*', nth: 7 }, { timeoutMs: 200 })).rejects.toThrow(
    "The browser's six connections to 'app' are all in use (6 held)",
  );
});
