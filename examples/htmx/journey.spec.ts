import { expect, test } from 'holdframe';
import { oneRelease } from '../shared/cases.js';

test.use(oneRelease('htmx'));

test('htmx: place an order', async ({ page, evidence }) => {
  await page.goto('/');
  await expect(page.getByRole('status')).toHaveText('Live');
  await page.getByLabel('Dish').fill('Pumpkin soup');
  await page.getByRole('button', { name: 'Order' }).click();

  await evidence.check('the new order is on the board', () =>
    expect(page.getByRole('list')).toContainText('Pumpkin soup'),
  );
});
