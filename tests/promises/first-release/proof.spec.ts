import { expect, test, type Revisions } from 'holdframe';

const revisions: Revisions = { before: { env: { BUG: '1' } }, after: { env: { BUG: '' } } };
test.use({ revisions });

test('a cut keeps the words', async ({ page, gateway, tab, evidence }) => {
  const done = gateway.holdTerminal('/events');
  await page.goto('/');
  await page.evaluate('listen()');
  await expect(page.getByRole('log')).toHaveText('abc');
  const log = await tab.watch('[role=log]');
  await done.cut();
  await expect(page.getByRole('log')).not.toHaveText('abc');
  await evidence.shot('after the cut');
  await evidence.check('the words stay', () => expect(log).toAlways(({ text }) => text.startsWith('abc')));
});

test.describe(() => {
  test.use({ schedule: 'late.schedule.json' });

  test('a late end changes nothing', { tag: '@guard' }, async ({ page, evidence }) => {
    await page.goto('/');
    await page.evaluate('listen()');
    await evidence.check('the words stay', () => expect(page.getByRole('log')).toHaveText('abc'));
  });
});
