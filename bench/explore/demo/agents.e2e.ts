import { expect, test } from '@playwright/test';

test("removing an agent archives its chats, a colleague's too", async ({ page, context }) => {
  const colleague = await context.newPage();
  await page.goto('/agents');
  await colleague.goto('/agents');
  const theirs = colleague.getByRole('region', { name: 'Concierge' });
  await theirs.getByLabel('New chat').fill('Birthday');
  await theirs.getByRole('button', { name: 'Add' }).click();
  await expect(theirs).toContainText('Birthday');

  await page.getByRole('region', { name: 'Concierge' }).getByRole('button', { name: 'Remove' }).click();
  const archived = page.getByRole('region', { name: 'Archived' }).getByRole('listitem');
  await expect(archived).toHaveText(['Dinner', 'Lisbon', 'Birthday']);
});
