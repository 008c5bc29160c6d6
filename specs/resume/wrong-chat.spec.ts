import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-wrong-chat.patch' } } });

test('resume-wrong-chat: recovery stays out of the chat opened since', async ({ page, gateway, tab, evidence }) => {
  const probe = gateway.holdResponse('/api/chats/dinner/streams');
  const model = gateway.holdFrame({ service: 'model', text: 'window' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers).toHaveText(/It is by the$/);
  await model.step(20);

  await tab.freeze({ connections: 'cut' });
  await tab.thaw();
  await probe.reached();
  await chat.link('Lisbon').click();
  await expect(chat.answers).toContainText('tram 28');
  const lisbon = await tab.watch('.question, .reply');
  await probe.release();
  await gateway.idle();

  await evidence.shot('the other chat');
  await evidence.check('the other chat is untouched', () => expect(lisbon).toAlways((s) => s.count === 2));
  await evidence.check('nothing is retried in it', () => {
    expect(gateway.requests({ method: 'POST', url: '/api/chats/lisbon/**' })).toHaveLength(0);
  });
});
