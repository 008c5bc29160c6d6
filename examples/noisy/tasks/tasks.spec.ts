import { expect, test, type Page } from '@playwright/test';

async function add(page: Page, title: string): Promise<void> {
  await page.getByLabel('Title', { exact: true }).fill(title);
  await page.getByRole('button', { name: 'Add' }).click();
  await expect(page.getByText(title).last()).toBeVisible();
}

test('adds a task', async ({ page }) => {
  await page.goto('/');
  await add(page, 'Water the plants');
  await expect(page.getByRole('status')).toContainText('Saved');
});

test('finishes a task', async ({ page }) => {
  const title = `Report ${Date.now()}`;
  await page.goto('/');
  await add(page, title);
  await page.getByLabel(title).check();
  await expect(page.getByText('Saving…')).toHaveCount(0);
  await page.reload();
  await expect(page.getByLabel(title)).toBeChecked();
});
