import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';
import { longChat } from '../long-chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-count-guard.patch' } }, appOverrides: longChat });

test('resume-count-guard: a saved reply is recognised in a long chat', async ({ page, gateway, tab, evidence }) => {
  const saving = gateway.holdPoint('clean-up');
  const model = gateway.holdFrame({ service: 'model', text: 'window' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers.last()).toHaveText(/It is by the$/);

  await tab.freeze({ connections: 'cut' });
  await model.release();
  await saving.release();
  await tab.thaw();
  await chat.ready();

  await evidence.shot('after waking');
  await evidence.check('the reply is not regenerated', () => {
    expect(gateway.requests({ service: 'model', url: '/v1/generate' })).toHaveLength(1);
  });
  await evidence.check('the saved reply shows', async () => {
    expect(await chat.log.innerText()).toMatch(/Friday 19:00.*Enjoy your evening!$/s);
  });
});
