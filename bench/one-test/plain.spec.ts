import { expect, test } from '@playwright/test';

test('the page shows its first frame', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('p')).toHaveText('Hello');
});
