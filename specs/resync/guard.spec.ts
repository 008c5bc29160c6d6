import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resync-dead-cursor.patch' } } });

test(
  'resync guard: an unknown log means nothing to a new tab',
  { tag: '@guard' },
  async ({ page, gateway, backend, tab, evidence }) => {
    const chat = await ChatPage.open(page, 'servers');
    await chat.send('How was last night?');
    await chat.ready();
    await page.goto('about:blank');
    await backend.restart();

    const unknown = gateway.holdResponse({ url: '/api/chats/servers/events', json: { index: -1 } }, { all: true });
    const fresh = await tab.open('/chats/servers');
    await expect(fresh.page.getByRole('log')).toContainText('Nothing needs you today.');
    const answers = await fresh.watch('.answer');
    await unknown.step(2);
    await unknown.release();

    await evidence.shot('the new tab', { page: fresh.page });
    await evidence.check('the reply is in every painted frame', () => expect(answers).toAlways((s) => s.count === 1));
    await evidence.check('history is loaded once', () => {
      expect(gateway.requests({ url: '/api/chats/servers/messages', tab: fresh })).toHaveLength(1);
    });
  },
);
