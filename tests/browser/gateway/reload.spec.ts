import { expect } from 'holdframe';
import { test } from './origin.js';

test('text survives a reload on a page whose long poll is never answered', async ({ page, origin, gateway }) => {
  await page.addInitScript(() => {
    void fetch('/poll');
    addEventListener('DOMContentLoaded', () => document.querySelector('p')!.append('kept'));
  });
  await page.goto('/');
  await origin.next();
  await expect(page.locator('p')).toSurviveReload();
  expect(gateway.requests('/poll')).toMatchObject([{ aborted: true }, { aborted: false }]);
});

test('a slow request that a reload repeats is no poll, so what follows from it is waited for', async ({
  page,
  origin,
  gateway,
}) => {
  await page.addInitScript(() => void fetch('/me').then(() => fetch('/history')));
  for (let load = 0; load < 3; load++) {
    await page.goto('/');
    const me = await origin.next();
    // Long enough that all else has been quiet for longer than the wait below asks.
    const quiet = gateway.idle({ quietMs: 300, ignore: '/me' });
    const idle = gateway.idle({ quietMs: 250 }).then(() => gateway.requests('/history').length);
    await quiet;
    me.end('ada');
    (await origin.next()).end(String(load));
    expect(await idle).toBe(load + 1);
  }
});
