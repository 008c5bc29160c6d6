import { expect, test, type Entry, type Match, type Page } from 'holdframe';

const LIST = '{"items":[{"n":1}]}';
const get = (page: Page, url: string, init = {}) => page.evaluate(`get('${url}', ${JSON.stringify(init)})`);

test.beforeEach(({ page }) => page.goto('/'));

test('frames', async ({ page, gateway, tab }) => {
  const log = page.getByRole('log');
  const match: Match = { url: '/events', event: 'message', id: 'a', from: 'server', connection: 1, nth: 1, tab };
  const first = gateway.holdFrame(match);
  const done = gateway.holdTerminal(/events/);
  await page.evaluate('listen()');
  const entry: Entry = await first.reached({ timeoutMs: 30_000 });
  expect(entry).toMatchObject({ service: 'app', method: 'GET', url: '/events', status: 200, json: { word: 'a' } });
  await gateway.seen({ event: 'done' });
  expect([first.held, first.queued]).toEqual([1, 3]);
  await first.step();
  await first.split((bytes) => bytes.length - 1);
  await expect(log).toHaveText('a');
  expect(await first.release({ gapMs: 1 })).toEqual({ delivered: true });
  await done.end();
  await expect(log).toHaveText('abc!');

  const second = gateway.holdFrame({ url: (url) => url.pathname === '/events', json: { word: /b/ } });
  await page.evaluate('listen()');
  await second.drop();
  await expect(log).toHaveText('ac');
  expect(gateway.frames({ text: '"c"' })).toHaveLength(2);

  await page.evaluate("listen('/open')");
  await expect(log).toHaveText('abc');
  await gateway.stall('/open').release();
  await gateway.cut('/open', { side: 'client' });
  await expect(log).toHaveText('abc!');
  await gateway.cut('/nothing', { optional: true });

  const sent = gateway.holdFrame({ url: '/socket', from: 'client', text: 'hi' });
  await page.evaluate("const socket = new WebSocket('/socket'); socket.onopen = () => socket.send('hi')");
  await sent.release();
  await gateway.seen({ text: 're hi' });
});

test('requests, responses, services and points', async ({ page, request, gateway }) => {
  const post = { method: 'POST', headers: { 'x-kind': 'note' }, body: '{"n":2}' };
  const held = gateway.holdRequest({ method: 'POST', url: '/l*', request: { headers: post.headers, json: { n: 2 } } });
  expect((await Promise.all([get(page, '/list', post), held.respond({ status: 201, body: [] })]))[0]).toBe('[]');

  const lost = gateway.holdResponse({ url: '/list', status: 200, json: { items: [{ n: (n: unknown) => n === 1 }] } });
  expect((await Promise.all([get(page, '/list'), lost.cut()]))[0]).toBe('failed');

  const failing = gateway.fail('/list', { status: 503, times: 1 });
  expect([await get(page, '/list'), await get(page, '/list')]).toEqual([503, LIST]);
  await failing.reached();

  const never = gateway.holdRequest('/never', { optional: true });
  const model = gateway.holdResponse({ service: 'model', url: '/list' }, { all: true });
  const answer = get(page, '/ask');
  expect(await gateway.first(never, model, page.getByRole('alert'))).toBe(model);
  await model.disarm();
  expect(await answer).toBe(LIST);

  const point = gateway.holdPoint('save', { nth: 1, json: { run: 1 } });
  expect((await Promise.all([get(page, '/save'), point.release()]))[0]).toBe(LIST);

  await gateway.idle({ quietMs: 50, ignore: ['/open'], timeoutMs: 30_000 });
  expect(new URL(page.url()).origin).toBe(gateway.url);
  expect((await request.get('/health?x=1')).ok()).toBe(true);
  expect(gateway.requests('/health')).toMatchObject([{ url: '/health?x=1', aborted: false, response: { text: LIST } }]);
});
