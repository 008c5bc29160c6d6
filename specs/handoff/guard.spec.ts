import { expect, test, type Evidence } from 'holdframe';
import { ChatPage } from '../chat.js';

// The fix makes the clean-ups wait for an open stream. They must not wait for any other kind.
test.use({ revisions: { before: { patch: 'demo/defects/handoff-reconcile.patch' } } });

const STREAM = '/api/chats/launch/streams/*';

test(
  'handoff guard: a turn whose stream is not open is cleaned up',
  { tag: '@guard' },
  async ({ page, gateway, tab, evidence }) => {
    const chat = await ChatPage.open(page, 'launch');

    // The page opens no stream, because a proxy gave up on its POST.
    const accepted = gateway.holdResponse({ method: 'POST', url: '/api/chats/launch/turns' });
    await chat.send('Check the budget');
    await expect(chat.link('Launch')).toContainText('1 reply');
    await accepted.respond({ status: 504 });
    await checkCleanedUp(evidence, chat, 'missing', 1);

    const connecting = gateway.holdRequest(STREAM);
    await chat.send('Check the budget again');
    await connecting.reached();
    await checkCleanedUp(evidence, chat, 'connecting', 2);
    await connecting.cut();

    // EventSource closes for good on a 502.
    const closed = gateway.fail(STREAM, { status: 502 });
    await chat.send('Check the budget once more');
    await closed.reached();
    await checkCleanedUp(evidence, chat, 'closed', 3);
    await closed.disarm();

    // The stream is open, but its turn is one that another tab has removed.
    const done = gateway.holdTerminal(STREAM);
    await chat.send('Read the launch notes');
    await done.reached();
    const other = await tab.open('/chats/launch');
    await other.page.getByRole('button', { name: 'Reset' }).click();
    await checkCleanedUp(evidence, chat, 'different', 0);
  },
);

async function checkCleanedUp(evidence: Evidence, chat: ChatPage, stream: string, answers: number): Promise<void> {
  await evidence.check(`a ${stream} stream does not keep the pane busy`, async () => {
    await expect(chat.status).toHaveText('Ready');
    await expect(chat.answers).toHaveCount(answers);
  });
  await evidence.shot(`${stream} stream`);
}
