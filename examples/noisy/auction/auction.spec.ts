import { expect, test } from '@playwright/test';

test('raises a bid', async ({ page }) => {
  await page.goto('/');
  await expect(page.getByRole('status')).toHaveText('Live');
  for (const amount of ['120', '150']) {
    await page.getByLabel('Your bid').fill(amount);
    await page.getByRole('button', { name: 'Bid' }).click();
    await expect(page.getByRole('listitem').filter({ hasText: amount })).toContainText('Accepted');
  }
});

test('scrolls back through the room', async ({ page }) => {
  await page.goto('/');
  const room = page.locator('.window');
  await expect(room.locator('.row')).toHaveCount(7);
  for (const top of [2000, 0, 4000]) {
    await room.evaluate((element, to) => element.scrollTo(0, to), top);
    await expect(room.locator('.row').first()).toBeInViewport();
  }
});
