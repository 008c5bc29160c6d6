import { expect, test } from '@playwright/test';

test('opens a ticket', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Printer is offline' }).click();
  await expect(page.getByRole('heading')).toHaveText('Printer is offline');
});
