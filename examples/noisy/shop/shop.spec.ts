import { expect, test } from '@playwright/test';

test('narrows a search', async ({ page }) => {
  await page.goto('/');
  await page.getByPlaceholder('Suche').fill('Te');
  await expect(page.locator('#results .row')).toHaveCount(3);
  await page.getByPlaceholder('Suche').fill('Teek');
  await expect(page.locator('#results .row')).toHaveText([/Teekanne/]);
});

test('orders a candle', async ({ page }) => {
  await page.goto('/');
  await page.locator('#results .row', { hasText: 'Kerze' }).getByRole('button').click();
  await expect(page.getByText('Im Korb: 1')).toBeVisible();
  await page.getByRole('button', { name: 'Bestellen' }).click();
  await expect(page.getByText('Paket ist unterwegs')).toBeVisible();
});
