import { expect, test } from 'holdframe';
import { ChatPage } from '../../specs/chat.js';
import { DEFECTS } from './defects.js';

const ONE_CHAT_PER_TRANSPORT = [
  ['dinner', 'Book a table for Friday', 'Enjoy your evening!'],
  ['launch', 'Read the launch notes', 'this week.'],
  ['servers', 'How was last night?', 'Nothing needs you today.'],
] as const;

for (const defect of DEFECTS) {
  test.describe(() => {
    test.use({ revisions: { after: { patch: `../../demo/defects/${defect}.patch` } } });

    test(defect, async ({ page }) => {
      for (const [id, question, ending] of ONE_CHAT_PER_TRANSPORT) {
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
