import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/reset-ghost-end.patch' } } });

test(
  'reset-ghost-end: a run that was reset does not end the next',
  { tag: '@showcase' },
  async ({ page, gateway, evidence }) => {
    const cleanUpOfA = gateway.holdPoint('clean-up', { json: { question: 'Read the launch notes' } });
    const modelOfB = gateway.holdFrame({ service: 'model', text: 'leaves' });
    const chat = await ChatPage.open(page, 'launch');
    await chat.send('Read the launch notes');
    await expect(chat.activities).toHaveCount(3);
    await page.getByRole('button', { name: 'Reset' }).click();
    await cleanUpOfA.reached();
    await chat.send('Check the budget');
    await expect(chat.answers).toHaveText(/of the plan, which$/);
    await modelOfB.reached();

    await cleanUpOfA.release();
    await gateway.idle({ quietMs: 500 });

    await evidence.shot('the old run has cleaned up');
    await evidence.check('no turn is said to have ended', () => {
      expect(gateway.frames({ url: '/api/chats/launch/streams/*', event: 'done' })).toHaveLength(0);
    });
    await evidence.check('the new run stays busy', async () => expect(await chat.status.innerText()).toBe('Replying'));
    await page.getByLabel('Message').press('Escape');
    await chat.ready();
    await gateway.idle();
    await evidence.check('Stop still stops it', () => {
      expect(gateway.requests({ service: 'model', url: '/v1/generate', text: 'budget' })).toMatchObject([
        { aborted: true },
      ]);
    });
  },
);
