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
