import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

test.use({ revisions: { before: { patch: 'demo/defects/resume-double-retry.patch' } } });

test('resume-double-retry: an error and a wake-up regenerate once', async ({ page, gateway, tab, evidence }) => {
  const send = gateway.fail('/api/chats/dinner/reply', { times: 1 });
  const probes = gateway.holdResponse('/api/chats/dinner/streams', { all: true });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');

  // The failed send asks what is running, and so does the wake-up.
  await send.reached();
  await probes.reached();
  await tab.freeze();
  await tab.thaw();
  await expect.poll(() => probes.held).toBe(2);
  await probes.release();
  await chat.ready();

  await evidence.shot('the reply has ended');
  await evidence.check('the failed send is followed by one regeneration', () => {
    expect(gateway.requests('/api/chats/dinner/reply')).toHaveLength(2);
  });
});
