// The private handles on a page, its clock and its locators, each on its own. A failure names the one that has moved.
import { chromium, type Browser, type Page } from '@playwright/test';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { clockTime, fastForward, makeTimersDue } from '../../fixtures/playwright/clock.js';
import { queryLocatorSource, selectorsOf } from '../../fixtures/playwright/locator.js';
import { lostToNavigation } from '../../fixtures/playwright/messages.js';
import { focusEmulation, refuseScreenshots } from '../../fixtures/playwright/page.js';

let browser: Browser;
let page: Page;
beforeAll(async () => void (browser = await chromium.launch(findChromium(true))));
beforeEach(async () => void (page = await browser.newPage()));
afterAll(() => browser.close());

test("focus emulation is switched on Playwright's own session", async () => {
  const session = await page.context().newCDPSession(page);
  await focusEmulation(page)(false);
  await session.send('Page.setWebLifecycleState', { state: 'frozen' });
  await expect.poll(() => page.evaluate('document.hidden')).toBe(true);
});

test('screenshots can be refused, and allowed again', async () => {
  const allow = refuseScreenshots(page, 'not now');
  await expect(page.screenshot()).rejects.toThrow('not now');
  allow();
  expect((await page.screenshot()).length).toBeGreaterThan(0);
});

test("the page's clock tells its time, and makes timers due without running them", async () => {
  expect(await page.evaluate(clockTime)).toBeUndefined();
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(600_000);
  await page.evaluate('fired = []; for (const ms of [1000, 9000]) setTimeout(() => fired.push(ms), ms)');
  await page.evaluate(makeTimersDue, 5000);
  expect([await page.evaluate(clockTime), await page.evaluate('fired')]).toEqual([605_000, []]);
  await page.evaluate(fastForward, 0);
  expect(await page.evaluate('fired')).toEqual([1000]);
});

test('a locator comes apart at its frames, and a script can resolve each part', async () => {
  await page.setContent('<iframe></iframe><iframe id="chat" srcdoc="<button>Send</button><p>Send</p>"></iframe>');
  const source = await queryLocatorSource(page);
  for (const frame of [page.frameLocator('#chat'), page.frames()[2]!]) {
    const [outer, inner] = (await selectorsOf(frame.getByRole('button', { name: 'send' }))) as string[];
    const found = await page.evaluate(`(() => {
      ${source}
      const [frame] = queryLocator(${JSON.stringify(outer)}, document);
      return queryLocator(${JSON.stringify(inner)}, frame.contentDocument).map((match) => match.outerHTML);
    })()`);
    expect(found).toEqual(['<button>Send</button>']);
  }
});

test('a call that a navigation ended is told from one that failed', async () => {
  const lost = page.evaluate('new Promise((resolve) => (window.kept = resolve))').catch(lostToNavigation);
  await page.waitForFunction('window.kept');
  await page.goto('data:text/html,next');
  expect([await lost, await page.evaluate('missing()').catch(lostToNavigation)]).toEqual([true, false]);
});
