import { expect, test } from '@playwright/test';

test('answers a question', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Question').fill('What is for dessert?');
  await page.getByRole('button', { name: 'Ask' }).click();
  await expect(page.getByRole('log')).toContainText('naturally');
  await expect(page.getByRole('status')).toHaveText('Done');
});
