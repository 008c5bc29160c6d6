import { expect, test } from 'holdframe';
import { oneRelease } from '../shared/cases.js';

test.use(oneRelease('ai'));

test('ai: ask a question', async ({ page, evidence }) => {
  await page.goto('/');
  await page.getByLabel('Question').fill('Why are there tides?');
  await page.getByRole('button', { name: 'Ask' }).click();

  await evidence.check('the reply is whole', () =>
    expect(page.getByRole('log')).toHaveText(/^Tides .* the far side\.$/),
  );
});
