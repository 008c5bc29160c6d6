import { expect, test } from '@playwright/test';

test('puts a new order on the board', async ({ page }) => {
  await page.goto('/');
  await expect(page.getByRole('status')).toHaveText('Live');
  await page.getByLabel('Dish').fill('Pumpkin soup');
  await page.getByRole('button', { name: 'Order' }).click();
  await expect(page.getByRole('list')).toContainText('Pumpkin soup');
});
