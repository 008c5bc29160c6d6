// tests/tab/browsers.test.ts runs some of these again: with tracing and screenshots on, and in full Chromium.
import { expect } from 'holdframe';
import { letTimePass, logOf, test, ticksOf } from './site.js';

test.beforeEach(({ page, site }) => site.load(page));

test("the browser's freeze command alone does nothing under Playwright", async ({ page, context }) => {
  const session = await context.newCDPSession(page);
  await session.send('Emulation.setFocusEmulationEnabled', { enabled: false });
  await session.send('Page.setWebLifecycleState', { state: 'frozen' });
  const ticks = await ticksOf(page);
  await expect.poll(() => ticksOf(page)).toBeGreaterThan(ticks + 5);
});

test('timers stop while frozen, and go on after the thaw', async ({ page, tab }) => {
  const other = await tab.open();
  await tab.freeze();
  const ticks = await ticksOf(page);
  await letTimePass(other.page);
  await expect(page.locator('p')).toHaveText('Hello');
  expect(await ticksOf(page)).toBe(ticks);
  await tab.thaw();
  await expect.poll(() => ticksOf(page)).toBeGreaterThan(ticks);
  await page.locator('p').click();
});

test('resume and visibilitychange come before what the network queued', async ({ page, tab, site }) => {
  const other = await tab.open();
  for (const last of ['first', 'error']) {
    await page.evaluate('log.length = 0');
    await tab.freeze();
    if (last === 'error') site.streams[0]!.destroy();
    else site.streams[0]!.write(`data: ${last}\n\n`);
    await letTimePass(other.page);
    expect(await logOf(page)).toEqual(['hidden', 'freeze']);
    await tab.thaw({ awayMs: 1000 });
    await expect.poll(() => logOf(page)).toEqual(['hidden', 'freeze', 'resume', 'visible', last]);
  }
});

test('a hidden page runs on, and paints again once shown', async ({ page, tab, site }) => {
  await tab.hide();
  site.streams[0]!.write('data: news\n\n');
  await expect.poll(() => logOf(page)).toEqual(['hidden', 'news']);
  await tab.show();
  expect(await logOf(page)).toEqual(['hidden', 'news', 'visible']);
  await page.locator('p').click();
});

test('hiding and freezing follow each other in any order', async ({ page, tab }) => {
  await tab.hide();
  await tab.freeze();
  await tab.thaw();
  await tab.hide();
  await tab.show();
  await tab.freeze();
  await tab.thaw();
  const frozen = ['hidden', 'freeze', 'resume', 'visible'];
  expect(await logOf(page)).toEqual([...frozen, 'hidden', 'visible', ...frozen]);
  await page.locator('p').click();
});

for (const [leave, back, events] of [
  ['freeze', 'thaw', ['hidden', 'freeze']],
  ['hide', 'show', ['hidden']],
] as const) {
  test(`after ${leave}, nothing that another tab does reaches the first`, async ({ page, tab, site, evidence }) => {
    await tab[leave]();
    const other = await tab.open(site.url());
    await other.page.locator('p').click();
    await evidence.shot('other', { page: other.page });
    await other.hide();
    await other.show();
    await other.freeze();
    await other.thaw();
    await other.page.reload();
    await other.page.close();
    expect(await logOf(page)).toEqual(events);
    await tab[back]();
  });

  test(`a second tab's ${leave} leaves the first running`, async ({ page, tab, site }) => {
    const other = await tab.open(site.url());
    await other[leave]();
    await page.locator('p').click();
    expect(await logOf(page)).toEqual([]);
    await tab.hide();
    await tab.show();
    expect(await logOf(other.page)).toEqual(events);
    await other[back]();
  });

  test(`a watch does not undo ${leave}`, async ({ page, tab }) => {
    const early = await tab.watch('p');
    await tab[leave]();
    const late = await tab.watch('p');
    await expect(early).toAlways(({ text }) => text === 'Hello');
    await expect(late).toAlways(({ text }) => text === 'Hello');
    expect(await logOf(page)).toEqual(events);
    await tab[back]();
  });
}

test('a shot of a hidden tab does not show it', async ({ page, tab, evidence }) => {
  const shown = await evidence.shot('shown');
  await tab.hide();
  expect(await evidence.shot('hidden')).toMatchShot(shown);
  expect(await logOf(page)).toEqual(['hidden']);
});

test('a frozen tab refuses screenshots, and stays frozen', async ({ page, tab, evidence }) => {
  await tab.freeze();
  await expect(evidence.shot('frozen')).rejects.toThrow('would wake the frozen tab');
  await expect(page.screenshot()).rejects.toThrow('would wake the frozen tab');
  await tab.thaw();
  await evidence.shot('thawed');
});

test('a test may end frozen', async ({ page, tab }) => {
  await tab.freeze();
  expect(await logOf(page)).toEqual(['hidden', 'freeze']);
});
