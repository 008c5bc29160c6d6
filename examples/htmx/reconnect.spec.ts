import { expect, test } from 'holdframe';
import { bothReleases } from '../shared/cases.js';

test.use(bothReleases('htmx'));

test('htmx: the board still updates after a 502 on reconnect', async ({ page, gateway, evidence }) => {
  await page.goto('/');
  await expect(page.getByRole('status')).toHaveText('Live');

  // A 502 closes an EventSource for good, so the extension has to open a new one.
  const badGateway = gateway.fail('/events', { status: 502, times: 1 });
  await gateway.cut('/events');
  await badGateway.reached();
  await expect(page.getByRole('status')).toHaveText('Live');

  const update = gateway.holdFrame({ url: '/events', text: 'Pumpkin soup' });
  await page.getByLabel('Dish').fill('Pumpkin soup');
  await page.getByRole('button', { name: 'Order' }).click();
  await update.release();

  await evidence.shot('new order delivered');
  await evidence.check('the new order is on the board', async () => {
    expect(await page.getByRole('list').innerText()).toContain('Pumpkin soup');
  });
});
