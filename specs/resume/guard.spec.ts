import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-stale-gate.patch' } } });

test(
  'resume guard: hiding a tab with a healthy stream sends nothing',
  { tag: '@guard' },
  async ({ page, gateway, tab, evidence }) => {
    const model = gateway.holdFrame({ service: 'model', text: 'window' });
    const chat = await ChatPage.open(page, 'dinner');
    await chat.send('Book a table for Friday');
    await expect(chat.answers).toHaveText(/It is by the$/);
    const sent = gateway.requests('/api/chats/**').length;

    await tab.hide();
    await model.step(5);
    await tab.show({ awayMs: 60_000 });
    await model.release();
    await chat.ready();

    await evidence.shot('the reply has ended');
    await evidence.check('the chat sends nothing more', () => {
      expect(gateway.requests('/api/chats/**').slice(sent)).toEqual([]);
    });
    await evidence.check('the reply is whole', () => expect(chat.answers).toContainText('Enjoy your evening!'));
  },
);
