import { expect, test } from 'holdframe';
import { bothReleases } from '../shared/cases.js';

test.use(bothReleases('trpc'));

test('trpc: results that arrive in one burst are all shown', async ({ page, gateway, evidence }) => {
  const firstTrain = gateway.holdFrame({ url: '/trpc/trains', text: '07:15' });
  await page.goto('/');
  await page.getByLabel('Destination').fill('Lyon');
  await page.getByRole('button', { name: 'Search' }).click();

  // The other lines and the stream's end queue behind the first, and then reach the page together.
  await gateway.seen({ url: '/trpc/trains', text: '[[]]' }); // The generator's return, which is the last line.
  await gateway.idle();
  await firstTrain.release();
  await expect(page.getByRole('status')).toHaveText(/Done|Failed/);

  await evidence.shot('after the burst');
  await evidence.check('all five trains are listed', async () => {
    expect(await page.getByRole('listitem').allInnerTexts()).toHaveLength(5);
  });
  await evidence.check('no error is shown', async () => {
    expect(await page.getByRole('status').innerText()).toBe('Done');
  });
});
