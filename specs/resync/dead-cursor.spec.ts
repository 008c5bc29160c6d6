import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resync-dead-cursor.patch' } } });

test(
  'resync-dead-cursor: a reply shows after a restart',
  { tag: '@showcase' },
  async ({ page, gateway, backend, evidence }) => {
    const chat = await ChatPage.open(page, 'servers');
    await chat.send('How was last night?');
    await chat.ready();

    await backend.restart();
    await chat.send('And now?');
    await expect(chat.link('Servers')).toContainText('2 replies');
    // The server has the reply. Polls go one at a time, so by the third the page has handled one that knew of it.
    await gateway.holdResponse({ url: '/api/chats/servers/events', nth: 3 }).release();

    await evidence.shot('the server has replied');
    await evidence.check('the new reply shows once', async () => {
      expect(await chat.answers.allInnerTexts()).toEqual([
        expect.stringContaining('quiet night'),
        'Every service is up.',
      ]);
    });
    await evidence.check('the page was loaded once', () => expect(gateway.requests('/chats/servers')).toHaveLength(1));
  },
);
