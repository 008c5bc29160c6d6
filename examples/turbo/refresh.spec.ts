import { expect, test } from 'holdframe';
import { bothReleases } from '../shared/cases.js';

test.use(bothReleases('turbo'));

test('turbo: a refresh does not cancel a click', async ({ page, gateway, evidence }) => {
  const ticket = gateway.holdResponse('/tickets/1');
  const refresh = gateway.holdFrame({ url: '/updates', text: 'action="refresh"' });
  await page.clock.install();
  await page.goto('/');
  await gateway.seen('/updates');
  await page.getByRole('link', { name: 'Printer is offline' }).click();

  await ticket.reached();
  await refresh.release();
  await page.clock.runFor(500); // Turbo debounces a refresh by 150 ms.
  await ticket.release();

  // One of the two visits wins: the ticket's, or that of the refreshed inbox.
  const refreshedRow = page.getByRole('listitem').filter({ hasText: 'Printer is offline read' });
  await expect(page.getByRole('log').or(refreshedRow)).toBeVisible();
  await evidence.shot('after clicking the printer ticket');
  await evidence.check('the clicked ticket is open', async () => {
    expect(await page.getByRole('heading').innerText()).toBe('Printer is offline');
  });
});
