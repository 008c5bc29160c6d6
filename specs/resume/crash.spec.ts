import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

// No patch has this mistake, so `prove` skips it: it is a plain regression test.
test('a reply that a crash took is written again, and never shrinks', async ({ page, gateway, backend, tab }) => {
  gateway.holdFrame({ service: 'model', text: 'window' });
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Book a table for Friday');
  await expect(chat.answers).toHaveText(/It is by the$/);
  const answer = await tab.watch('.answer');

  await backend.restart();

  await expect(chat.answers).toContainText('Enjoy your evening!');
  await expect(answer).toAlways((s) => s.text.includes('It is by the'));
});
