import { expect, test } from '@playwright/test';

test('lists the trains to a city', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Destination').fill('Lyon');
  await page.getByRole('button', { name: 'Search' }).click();
  await expect(page.getByRole('listitem')).toHaveCount(5);
});
