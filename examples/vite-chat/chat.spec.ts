import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'holdframe';
import { app } from './app.js';

test.use({ app });

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Name').fill('guest');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByLabel('Question').fill('How do I get to Vienna?');
});

test('vite-chat: the login outlives an API crash in mid-reply', async ({ page, gateway, backend, evidence }) => {
  const word = gateway.holdFrame({ service: 'model', json: { choices: [{ delta: { content: ' and' } }] } });
  await page.getByRole('button', { name: 'Ask' }).click();
  await word.reached();
  await expect(page.getByRole('log')).toHaveText('Take the night train,');

  await backend.restart({ service: 'api' });
  await evidence.check('the page reports the crash', () => expect(page.getByRole('status')).toHaveText(/^Failed/));
  await evidence.shot('after the crash');

  const done = gateway.holdTerminal({ service: 'model', url: '/v1/chat/completions' });
  await page.getByRole('button', { name: 'Ask' }).click();
  await done.reached();
  await expect(page.getByRole('log')).toHaveText('Take the night train, and wake up in Vienna.');
  await evidence.check('it waits for the model', () => expect(page.getByRole('status')).toHaveText('Answering…'));
  await done.release();

  await evidence.check('the second try ends', () => expect(page.getByRole('status')).toHaveText('Done'));
  await evidence.shot('after the second try');
  await evidence.check('the reply was saved', () => expect(page.getByRole('log')).toSurviveReload());
});

test('vite-chat: hot reload works through the gateway', async ({ page, gateway, backend }) => {
  await gateway.seen({ json: { type: 'connected' } });
  const update = gateway.holdFrame({ json: { type: 'update' } });
  await appendFile(join(backend.stateDir, 'shared/style.css'), 'h1 { color: rgb(200, 0, 0) }');
  await update.reached();
  await expect(page.getByRole('heading')).not.toHaveCSS('color', 'rgb(200, 0, 0)');

  await update.release();
  await expect(page.getByRole('heading')).toHaveCSS('color', 'rgb(200, 0, 0)');
  // A full reload would have emptied the field.
  await expect(page.getByLabel('Question')).toHaveValue('How do I get to Vienna?');
});

test('vite-chat: CORS admits the page and no other origin', async ({ page, gateway, backend }) => {
  await expect(page.getByText('Signed in as guest')).toBeVisible();
  expect(gateway.requests({ service: 'api', url: '/login', method: 'OPTIONS' })).toMatchObject([{ status: 204 }]);
  expect(gateway.requests({ service: 'api', url: '/login' })).toMatchObject([{ method: 'POST', status: 204 }]);

  // Vite's own port serves the same page from another origin.
  const refusal = page.waitForEvent('console', (message) => message.type() === 'error');
  await page.goto(backend.url());
  expect((await refusal).text()).toContain('blocked by CORS policy');
});
