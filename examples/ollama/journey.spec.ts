import { expect, test } from 'holdframe';
import { oneRelease } from '../shared/cases.js';

test.use(oneRelease('ollama'));

test('ollama: ask a question', async ({ page, evidence }) => {
  await page.goto('/');
  await page.getByLabel('Question').fill('What is for dessert?');
  await page.getByRole('button', { name: 'Ask' }).click();

  await evidence.check('the reply reads as it was sent', () =>
    expect(page.getByRole('log')).toHaveText('Crème brûlée, naturally.'),
  );
});
