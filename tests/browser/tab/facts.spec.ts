// What the browser does, which the tab's code rests on. When one of these fails, a reason beside that code is out of date.
import { expect } from 'holdframe';
import { WebSocketServer } from 'ws';
import { letTimePass, logOf, test, ticksOf } from './site.js';

test.beforeEach(({ page, site }) => site.load(page));

test('a fetch stream survives a freeze and queues, and a WebSocket closes with 1006', async ({ page, tab, site }) => {
  const sockets = new WebSocketServer({ server: site.server });
  await page.evaluate(`(async () => {
    const reader = (await fetch('/events')).body.pipeThrough(new TextDecoderStream()).getReader();
    reader.read().then(({ value }) => log.push(value));
    const socket = new WebSocket('ws://' + location.host);
    socket.onclose = ({ code }) => log.push('closed ' + code);
    await new Promise((resolve) => (socket.onopen = resolve));
  })()`);
  const other = await tab.open();
  await tab.freeze();
  site.streams[1]!.write('queued');
  await letTimePass(other.page);
  expect(await logOf(page)).toEqual(['hidden', 'freeze']);
  await tab.thaw();
  await expect.poll(() => logOf(page)).toEqual(expect.arrayContaining(['queued', 'closed 1006']));
  sockets.close();
});

test('BroadcastChannel and a SharedWorker run on while the page is frozen', async ({ page, tab, site }) => {
  site.routes['/worker.js'] = (response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(`
      const channel = new BroadcastChannel('worker');
      channel.onmessage = () => channel.postMessage('pong');
      onconnect = ({ ports }) => ports[0].postMessage('ready');`);
  await page.evaluate(`new Promise((resolve) => {
    (window.channel = new BroadcastChannel('page')).onmessage = ({ data }) => log.push(data);
    (window.worker = new SharedWorker('/worker.js')).port.onmessage = resolve;
  }).then(() => {})`);
  const other = await tab.open(site.url());
  await tab.freeze();
  const answer = other.page.evaluate(`new Promise((resolve) => {
    new BroadcastChannel('page').postMessage('broadcast');
    window.channel = new BroadcastChannel('worker');
    channel.onmessage = ({ data }) => resolve(data);
    channel.postMessage('ping');
  })`);
  expect(await answer).toBe('pong');
  await expect.poll(() => logOf(page)).toEqual(['hidden', 'freeze', 'broadcast']);
  await tab.thaw();
});

test('a frame from another site stops with its page', async ({ page, tab, site }) => {
  const url = site.url().replace('127.0.0.1', 'localhost');
  await page.evaluate(`new Promise((onload) =>
    document.body.append(Object.assign(document.createElement('iframe'), { src: '${url}', onload }))).then(() => {})`);
  const frame = page.frames()[1]!;
  const other = await tab.open();
  await tab.freeze();
  await expect.poll(() => frame.evaluate('log')).toContain('freeze');
  const ticks = await frame.evaluate('ticks');
  await letTimePass(other.page);
  expect(await frame.evaluate('ticks')).toBe(ticks);
  await tab.thaw();
});

for (const [leave, back] of [
  ['freeze', 'thaw'],
  ['hide', 'show'],
] as const) {
  test(`after ${leave}, animation frames and clicks wait for ${back}`, async ({ page, tab }) => {
    await tab[leave]();
    await page.evaluate(`requestAnimationFrame(() => log.push('painted'))`);
    await expect(page.locator('p').click({ timeout: 300 })).rejects.toThrow('Timeout');
    expect(await logOf(page)).not.toContain('painted');
    await tab[back]();
    await expect.poll(() => logOf(page)).toContain('painted');
  });
}

test('the debugger stops a page without telling it', async ({ page, context }) => {
  const session = await context.newCDPSession(page);
  await session.send('Debugger.enable');
  await Promise.all([
    new Promise((resolve) => session.once('Debugger.paused', resolve)),
    session.send('Debugger.pause'),
  ]);
  await session.send('Debugger.disable');
  expect(await logOf(page)).toEqual([]);
});

test("disabling scripts loses the page's events", async ({ page, context, site, tab }) => {
  const other = await tab.open();
  const session = await context.newCDPSession(page);
  await session.send('Network.enable');
  await page.evaluate(`new Promise((resolve) => {
    window.second = Object.assign(new EventSource('/events'), { onopen: resolve, onmessage: (e) => log.push(e.data) });
  }).then(() => {})`);
  await session.send('Emulation.setScriptExecutionDisabled', { value: true });
  const received = new Promise((resolve) => session.once('Network.eventSourceMessageReceived', resolve));
  site.streams[1]!.write('data: lost\n\n');
  await received;
  await letTimePass(other.page);
  await session.send('Emulation.setScriptExecutionDisabled', { value: false });
  site.streams[1]!.write('data: next\n\n');
  await expect.poll(() => logOf(page)).toEqual(['next']);
});

test("Playwright's clock, installed late, never fires the timers that exist", async ({ page }) => {
  await page.evaluate(`setTimeout(() => log.push('fired'), 60_000)`);
  await page.clock.install();
  await page.clock.fastForward(120_000);
  expect(await logOf(page)).toEqual([]);
});

test('a bare late fastForward sets the date to 1970', async ({ page }) => {
  await page.clock.fastForward(120_000);
  expect(await page.evaluate('new Date().getUTCFullYear()')).toBe(1970);
});

test('fastForward does not finish while the page is frozen', async ({ page, tab, site }) => {
  await page.clock.install();
  await site.load(page);
  const other = await tab.open();
  await tab.freeze();
  let finished = false;
  const jump = page.clock.fastForward(1000).then(() => (finished = true));
  await letTimePass(other.page);
  expect(finished).toBe(false);
  await tab.thaw();
  await jump;
  expect(await ticksOf(page)).toBeGreaterThan(0);
});
