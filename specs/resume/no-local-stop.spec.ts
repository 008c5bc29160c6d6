import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-no-local-stop.patch' } } });

test('resume-no-local-stop: a body that died in silence is given up', async ({ page, gateway, tab, evidence }) => {
  const model = gateway.holdFrame({ service: 'model', text: 'window' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers).toHaveText(/It is by the$/);

  // No error and no end: the page's reader would wait for ever.
  await tab.freeze({ connections: 'stall' });
  await model.step(20);
  await tab.thaw({ awayMs: 30_000 });
  await chat.recovered();
  await gateway.idle();

  await evidence.shot('back, with the model still writing');
  await evidence.check('the text grows before the run ends', async () => {
    expect(await chat.answers.innerText()).toContain('about your nut allergy');
  });
});
