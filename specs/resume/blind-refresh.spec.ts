import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-blind-refresh.patch' } } });

test('resume-blind-refresh: the partial stays while the page recovers', async ({ page, gateway, tab, evidence }) => {
  const probe = gateway.holdResponse('/api/chats/dinner/streams');
  const model = gateway.holdFrame({ service: 'model', text: 'window' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers).toHaveText(/It is by the$/);
  const answer = await tab.watch('.answer');

  await tab.freeze({ connections: 'cut' });
  await tab.thaw();
  await probe.reached();
  await evidence.shot('waiting for the probe');
  await probe.release();
  await chat.recovered();
  await model.release();
  await chat.ready();

  await evidence.check('the partial is in every painted frame', () =>
    expect(answer).toAlways((s) => s.text.includes('It is by the')),
  );
});
