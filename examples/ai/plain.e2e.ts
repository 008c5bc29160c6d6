import { expect, test } from '@playwright/test';

test('answers a question', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Question').fill('Why are there tides?');
  await page.getByRole('button', { name: 'Ask' }).click();
  await expect(page.getByRole('log')).toContainText('the far side.');
  await expect(page.getByRole('status')).toHaveText('Done');
});
