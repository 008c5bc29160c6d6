import { expect, test } from 'holdframe';
import { oneRelease } from '../shared/cases.js';

test.use(oneRelease('turbo'));

test('turbo: open a ticket', async ({ page, evidence }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Printer is offline' }).click();

  await evidence.check('the clicked ticket is open', () =>
    expect(page.getByRole('heading')).toHaveText('Printer is offline'),
  );
});
