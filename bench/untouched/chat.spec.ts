import { expect, test } from '@playwright/test';

for (let chat = 1; chat <= 30; chat++) {
  test(`chat ${chat} streams its replies`, async ({ page }) => {
    await page.goto('/');
    for (const [index, question] of ['Hello', 'And then?'].entries()) {
      await page.getByRole('textbox').fill(question);
      await page.getByRole('button', { name: 'Send' }).click();
      await expect(page.getByRole('listitem').nth(index)).toContainText('The end.');
    }
  });
}
