import { expect, test } from '@playwright/test';

test('adds a task', async ({ page }) => {
  await page.goto('/');
  await expect(page.getByRole('listitem')).toHaveCount(1);
  await page.getByLabel('Task').fill('Book the ferry');
  await page.getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('list')).toContainText('Book the ferry');
});
