import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-empty-checkpoint.patch' } } });

test('resume-empty-checkpoint: an early partial outlasts a failed join', async ({ page, gateway, tab, evidence }) => {
  const model = gateway.holdFrame({ service: 'model', nth: 4 });
  const join = gateway.fail('/api/chats/dinner/streams/*');
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers).toHaveText('You have');
  const bubble = await tab.watch('.reply');

  await tab.freeze({ connections: 'cut' });
  await tab.thaw();
  await join.reached();
  await evidence.shot('the join has failed');
  await join.disarm();
  await model.release();
  await chat.ready();

  await evidence.check('the bubble is never empty', () => expect(bubble).toNever((s) => s.text === ''));
});
