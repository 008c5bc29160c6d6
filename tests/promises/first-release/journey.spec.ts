import { expect, test } from 'holdframe';

test.use({ revisions: { before: { env: { BUG: '1' } }, after: { env: { BUG: process.env.SEARCH_THE_BUG ?? '' } } } });

test('the words arrive', async ({ page, evidence }) => {
  await page.goto('/');
  await page.evaluate('listen()');
  await evidence.check('the log has words', () => expect(page.getByRole('log')).toContainText('a', { timeout: 2000 }));
});
