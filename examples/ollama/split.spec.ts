import { expect, test } from 'holdframe';
import { bothReleases } from '../shared/cases.js';

test.use(bothReleases('ollama'));

test('ollama: a character survives arriving in two parts', async ({ page, gateway, evidence }) => {
  const line = gateway.holdFrame({ url: '/api/chat', text: 'brûlée' });
  await page.goto('/');
  await page.getByLabel('Question').fill('What is for dessert?');
  await page.getByRole('button', { name: 'Ask' }).click();
  await expect(page.getByRole('log')).toHaveText('Crème');

  // In UTF-8, û takes two bytes.
  await line.split((bytes) => bytes.indexOf('û') + 1);
  await line.release();
  await expect(page.getByRole('status')).toHaveText('Done');

  await evidence.shot('the whole reply');
  await evidence.check('the reply reads as it was sent', async () => {
    expect(await page.getByRole('log').innerText()).toBe('Crème brûlée, naturally.');
  });
});
