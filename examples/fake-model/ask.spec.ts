import { expect, test } from '@playwright/test';

test('answers a question', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Question').fill('How do I get to Vienna?');
  await page.getByRole('button', { name: 'Ask' }).click();
  await expect(page.getByRole('log')).toHaveText('Take the night train, and wake up in Vienna.');
});
