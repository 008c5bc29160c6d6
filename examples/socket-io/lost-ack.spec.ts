import { expect, test } from 'holdframe';
import { bothReleases } from '../shared/cases.js';

test.use(bothReleases('socket-io'));

test('socket.io: a save ends although its acknowledgement is lost', async ({ page, gateway, evidence }) => {
  // On the wire, an acknowledgement starts with 43.
  const acknowledgement = gateway.holdFrame({ url: '/socket.io/', text: /^43.*Book the ferry/ });
  await page.goto('/');
  await expect(page.getByRole('listitem')).toHaveCount(1);
  await page.getByLabel('Task').fill('Book the ferry');
  await page.getByRole('button', { name: 'Add' }).click();

  await acknowledgement.cut();
  // The page reconnects and fetches the list. A second try at saving would be answered before that.
  await expect(page.getByRole('list')).toContainText('Book the ferry');

  await evidence.shot('after reconnecting');
  await evidence.check('the save has ended', async () => {
    expect(await page.getByRole('status').innerText()).toBe('Saved');
  });
});
