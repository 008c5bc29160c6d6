import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-late-snapshot.patch' } } });

test('resume-late-snapshot: old history leaves the finished reply alone', async ({ page, gateway, tab, evidence }) => {
  const model = gateway.holdFrame({ service: 'model', text: 'window' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers).toHaveText(/It is by the$/);

  const history = gateway.holdResponse('/api/chats/dinner/messages');
  await tab.freeze({ connections: 'cut' });
  await tab.thaw();
  await history.reached();
  await model.release();
  await chat.ready();
  await expect(chat.answers).toContainText('Enjoy your evening!');
  await history.release();
  await gateway.idle();

  await evidence.shot('after the late history');
  await evidence.check('the finished reply stays', async () => {
    expect(await chat.log.innerText()).toContain('Enjoy your evening!');
  });
});
