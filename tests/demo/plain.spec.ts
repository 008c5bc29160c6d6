import { expect, test } from 'holdframe';
import { ChatPage } from '../../specs/chat.js';
import { DEFECTS } from './defects.js';

const ONE_CHAT_PER_TRANSPORT = [
  ['dinner', 'Book a table for Friday', 'Enjoy your evening!'],
  ['launch', 'Read the launch notes', 'this week.'],
  ['servers', 'How was last night?', 'Nothing needs you today.'],
] as const;

for (const defect of DEFECTS) {
  // A mistake in one pane cannot reach the others. One in the server can.
  const own = { resume: 'dinner', handoff: 'launch', resync: 'servers' }[defect.split('-')[0]!];
  const chats = ONE_CHAT_PER_TRANSPORT.filter(([id]) => id === (own ?? id));

  test.describe(() => {
    test.use({ revisions: { after: { patch: `../../demo/defects/${defect}.patch` } } });

    test(defect, async ({ page }) => {
      for (const [id, question, ending] of chats) {
        const chat = await ChatPage.open(page, id);
        await chat.send(question);
        await expect(chat.answers).toContainText(ending);
        await chat.ready();
        const shown = await chat.log.textContent();
        await page.reload();
        await expect(chat.log).toHaveText(shown!);
      }
    });
  });
}
