import { expect, type Page } from 'holdframe';
import { logOf, test } from './site.js';

const HOUR = 3_600_000;
const hoursAhead = async (page: Page) => Math.round(((await page.evaluate<number>('+new Date()')) - Date.now()) / HOUR);

for (const [leave, back] of [
  ['freeze', 'thaw'],
  ['hide', 'show'],
] as const) {
  for (const installed of [false, true]) {
    const title = `${back} moves the date of every tab first, and fires no timer${installed ? ', with page.clock' : ''}`;
    test(title, async ({ page, tab, site }) => {
      if (installed) await page.clock.install();
      await site.load(page);
      const other = await tab.open(site.url());
      await page.evaluate(`
        setTimeout(() => log.push('fired'), 600_000);
        document.addEventListener('visibilitychange', () => (window.seenAt = Date.now()));`);
      for (const hours of [1, 2]) {
        await tab[leave]();
        await tab[back]({ awayMs: HOUR });
        expect(Math.round(((await page.evaluate<number>('seenAt')) - Date.now()) / HOUR)).toBe(hours);
      }
      expect(await logOf(page)).not.toContain('fired');
      expect(await hoursAhead(other.page)).toBe(2);
      await page.reload();
      expect(await hoursAhead(page)).toBe(2);
      expect(await page.evaluate('[new Date(5).getTime(), new Date() instanceof Date]')).toEqual([5, true]);
    });
  }

  test(`${back} with fireTimers fires each timer that fell due, once`, async ({ page, tab, site }) => {
    await page.clock.install();
    await site.load(page);
    await page.evaluate(`
      setTimeout(() => log.push('timeout'), 600_000);
      setInterval(() => log.push('interval'), 900_000);
      setTimeout(() => log.push('not due'), 2 * ${HOUR});`);
    await tab[leave]();
    await tab[back]({ awayMs: HOUR, fireTimers: true });
    const timers = ['timeout', 'interval'];
    const thawed = ['hidden', 'freeze', 'resume', 'visible', ...timers];
    expect(await logOf(page)).toEqual(back === 'thaw' ? thawed : ['hidden', ...timers, 'visible']);
    expect(await hoursAhead(page)).toBe(1);
    await page.locator('p').click();
  });
}

test('fireTimers needs a clock that came before the page', async ({ page, tab, site }) => {
  await site.load(page);
  await tab.hide();
  await expect(tab.show({ awayMs: 1, fireTimers: true })).rejects.toThrow('`await page.clock.install()` before');
  await page.clock.install();
  await expect(tab.show({ awayMs: 1, fireTimers: true })).rejects.toThrow('`await page.clock.install()` before');
});

test('a wrong call names its remedy, and changes nothing', async ({ page, tab, site }) => {
  await site.load(page);
  await expect(tab.thaw()).rejects.toThrow('Cannot thaw a tab that is visible. Call tab.freeze() first.');
  await expect(tab.show()).rejects.toThrow('Call tab.hide() first.');
  await expect(tab.freeze({ connection: 'cut' } as never)).rejects.toThrow('Did you mean `connections`?');
  await expect(tab.freeze({ connections: 'drop' as never })).rejects.toThrow("Use one of 'keep', 'cut', 'stall'");
  await expect(tab.freeze({ connections: 'cut' })).rejects.toThrow('Set `use.app`');
  await tab.freeze();
  await expect(tab.freeze()).rejects.toThrow('Call tab.thaw() first.');
  await expect(tab.thaw({ awayMs: -1 })).rejects.toThrow('Use a whole number from 0');
  await expect(tab.thaw({ fireTimers: 'no' as never })).rejects.toThrow('Use true or false');
  expect(await logOf(page)).toEqual(['hidden', 'freeze']);
});
