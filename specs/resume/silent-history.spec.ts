import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-silent-history.patch' } } });

test('resume-silent-history: a saved reply outlasts a failed history', async ({ page, gateway, tab, evidence }) => {
  const saving = gateway.holdPoint('clean-up');
  const model = gateway.holdFrame({ service: 'model', text: 'window' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers).toHaveText(/It is by the$/);

  await tab.freeze({ connections: 'cut' });
  await model.release();
  await saving.release();
  const history = gateway.fail('/api/chats/dinner/messages', { times: 1 });
  await tab.thaw();
  await history.reached();
  await chat.ready();

  await evidence.shot('after waking');
  await evidence.check('nothing is deleted', () => expect(gateway.requests({ method: 'DELETE' })).toHaveLength(0));
  await evidence.check('the first reply survives a reload', async () => {
    await expect(chat.log).toSurviveReload();
    expect(await chat.activities.innerText()).toContain('Friday 19:00');
  });
});
