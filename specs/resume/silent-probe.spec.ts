import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-silent-probe.patch' } } });

for (const fault of ['fails', 'dies after its 200']) {
  test(`resume-silent-probe: a probe that ${fault} starts no second run`, async ({ page, gateway, tab, evidence }) => {
    const probe = gateway.holdResponse('/api/chats/dinner/streams');
    const model = gateway.holdFrame({ service: 'model', text: 'window' });
    const chat = await ChatPage.open(page, 'dinner');
    await chat.send('Book a table for Friday');
    await expect(chat.answers).toHaveText(/It is by the$/);

    await tab.freeze({ connections: 'cut' });
    await tab.thaw();
    if (fault === 'dies after its 200') await probe.split(10);
    await probe.cut();
    await chat.recovered();
    await model.release();
    await chat.ready();

    await evidence.shot('the reply has ended');
    await evidence.check('the model is called once', () => {
      expect(gateway.requests({ service: 'model', url: '/v1/generate' })).toHaveLength(1);
    });
    await evidence.check('the table is booked once', () => {
      expect(gateway.requests({ service: 'model', url: '/v1/tools/book' })).toHaveLength(1);
    });
  });
}
