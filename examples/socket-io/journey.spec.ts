import { expect, test } from 'holdframe';
import { oneRelease } from '../shared/cases.js';

test.use(oneRelease('socket-io'));

test('socket.io: add a task', async ({ page, evidence }) => {
  await page.goto('/');
  await expect(page.getByRole('listitem')).toHaveCount(1);
  await page.getByLabel('Task').fill('Book the ferry');
  await page.getByRole('button', { name: 'Add' }).click();

  await evidence.check('the task is listed', () => expect(page.getByRole('list')).toContainText('Book the ferry'));
  await evidence.check('the save has ended', () => expect(page.getByRole('status')).toHaveText('Saved'));
});
