import { expect, test } from 'holdframe';

test('the page shows its first frame', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('p')).toHaveText('Hello');
});
