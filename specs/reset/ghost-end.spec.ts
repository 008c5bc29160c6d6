import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/reset-ghost-end.patch' } } });

test('reset-ghost-end: a run that was reset does not end the next', async ({ page, gateway, evidence }) => {
  const cleanUpOfA = gateway.holdPoint('clean-up', { json: { question: 'Read the launch notes' } });
  const modelOfB = gateway.holdFrame({ service: 'model', text: '82%' });
  const chat = await ChatPage.open(page, 'launch');
  await chat.send('Read the launch notes');
  await expect(chat.activities).toHaveCount(3);
  await page.getByRole('button', { name: 'Reset' }).click();
  await cleanUpOfA.reached();
  await chat.send('Check the budget');
  await expect(chat.answers).toHaveText('Spending is at');

  await cleanUpOfA.release();
  await gateway.idle();
  await modelOfB.step(12);
  await gateway.idle();

  await evidence.shot('the old run has cleaned up');
  await evidence.check('no turn is said to have ended', () => {
    expect(gateway.frames({ url: '/api/chats/launch/streams/*', event: 'done' })).toHaveLength(0);
  });
  await evidence.check('the new run stays busy', async () => expect(await chat.status.innerText()).toBe('Replying'));
  await page.getByLabel('Message').press('Escape'); // Stop.
  await chat.ready();
  await evidence.check('Stop still stops it', () => {
    expect(gateway.requests({ service: 'model', url: '/v1/generate' }).at(-1)?.aborted).toBe(true);
  });
});
