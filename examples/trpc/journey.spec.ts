import { expect, test } from 'holdframe';
import { oneRelease } from '../shared/cases.js';

test.use(oneRelease('trpc'));

test('trpc: search for trains', async ({ page, evidence }) => {
  await page.goto('/');
  await page.getByLabel('Destination').fill('Lyon');
  await page.getByRole('button', { name: 'Search' }).click();

  await evidence.check('all five trains are listed', () => expect(page.getByRole('listitem')).toHaveCount(5));
});
