import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-lost-send.patch' } } });

test('resume-lost-send: a message that never left is sent again', async ({ page, gateway, tab, evidence }) => {
  const send = gateway.holdRequest({ method: 'POST', url: '/api/chats/dinner/reply' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await send.reached();

  // The held request dies with the phone's other connections.
  await tab.freeze({ connections: 'cut' });
  await tab.thaw();
  await chat.ready();

  await evidence.shot('after waking');
  await evidence.check('there is exactly one reply', async () => {
    expect(await chat.answers.allInnerTexts()).toEqual([expect.stringContaining('Enjoy your evening!')]);
  });
});
