import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-stale-gate.patch' } } });

test(
  'resume-stale-gate: a reply goes on after the phone wakes',
  { tag: '@showcase' },
  async ({ page, gateway, tab, evidence }) => {
    const model = gateway.holdFrame({ service: 'model', text: 'window' });
    const chat = await ChatPage.open(page, 'dinner');
    await chat.send('Book a table for Friday');
    await expect(chat.answers).toHaveText(/It is by the$/);

    await tab.freeze({ connections: 'cut' });
    await model.step(20);
    await tab.thaw({ awayMs: 30_000 });
    await chat.recovered();
    await gateway.idle();

    await evidence.shot('back, with the model still writing');
    await evidence.check('the text grows before the run ends', async () => {
      expect(await chat.answers.innerText()).toContain('about your nut allergy');
    });
  },
);
