import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/reset-mixed-output.patch' } } });

test(
  'reset-mixed-output: a run that was reset writes nothing into the next',
  { tag: '@showcase' },
  async ({ page, gateway, evidence }) => {
    const toolOfA = gateway.holdPoint('tool-result', { json: { input: 'launch-notes.md' } });
    const cleanUpOfA = gateway.holdPoint('clean-up');
    const modelOfB = gateway.holdFrame({ service: 'model', text: 'Spending' });
    const chat = await ChatPage.open(page, 'launch');
    await chat.send('Read the launch notes');
    await toolOfA.reached();
    await page.getByRole('button', { name: 'Reset' }).click();
    await chat.send('Check the budget');
    await expect(chat.activities).toContainText('budget.csv');

    await toolOfA.release();
    await cleanUpOfA.release();
    await modelOfB.release();
    await chat.ready();

    await evidence.shot('the new run has ended');
    await evidence.check('the new reply has none of the old words', async () => {
      expect(await chat.log.innerText()).not.toMatch(/launch/i);
    });
  },
);
