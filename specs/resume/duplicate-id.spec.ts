import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-duplicate-id.patch' } } });

test('resume-duplicate-id: the rejoined reply takes over from the partial', async ({
  page,
  gateway,
  tab,
  evidence,
}) => {
  const model = gateway.holdFrame({ service: 'model', text: 'window' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers).toHaveText(/It is by the$/);
  const bubbles = await tab.watch('.reply');

  await tab.freeze({ connections: 'cut' });
  // This takes the reply past its checkpoint at part 20.
  await model.step(20);
  await tab.thaw();
  await chat.recovered();
  await gateway.idle();

  await evidence.shot('back, with the model still writing');
  await evidence.check('the text grows before the run ends', async () => {
    expect(await chat.answers.innerText()).toContain('about your nut allergy');
  });
  await evidence.check('there is always one bubble', () => expect(bubbles).toAlways((s) => s.count === 1));
});
