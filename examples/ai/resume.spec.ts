import { expect, test } from 'holdframe';
import { bothReleases } from '../shared/cases.js';

test.use(bothReleases('ai'));

test('ai: a reply resumes in the middle of its text', async ({ page, gateway, evidence }) => {
  const delta = gateway.holdFrame({ url: '/api/chat', json: { type: 'text-delta', delta: ' pulls' } });
  await page.goto('/');
  await page.getByLabel('Question').fill('Why are there tides?');
  await page.getByRole('button', { name: 'Ask' }).click();
  await expect(page.getByRole('log')).toHaveText('Tides rise and fall because the Moon');

  // The page resumes from its cursor, so the new stream starts with a delta and has no `text-start`.
  await delta.cut();
  await gateway.seen('/api/chat/*/stream');
  await expect(page.getByRole('status')).toHaveText(/Done|Failed/);

  await evidence.shot('after resuming');
  await evidence.check('the reply is whole', async () => {
    expect(await page.getByRole('log').innerText()).toMatch(/^Tides .* the Moon pulls harder .* the far side\.$/);
  });
  await evidence.check('no error is shown', async () => {
    expect(await page.getByRole('status').innerText()).toBe('Done');
  });
});
