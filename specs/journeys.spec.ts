// What users do, with no barrier. `holdframe explore` reruns these under faults, so each check is one that a correct
// app keeps under any single fault: none counts model calls, for instance, since a crash rightly causes a second.
import { expect, test, type Evidence, type Gateway, type Revision, type Sample } from 'holdframe';
import { ChatPage } from './chat.js';
import { longChat } from './long-chat.js';

// DEFECT names a defect to explore. BEFORE_DEFECT names one to prove a schedule against.
const patched = (name?: string): Revision | undefined => (name ? { patch: `demo/defects/${name}.patch` } : undefined);
test.use({ revisions: { before: patched(process.env.BEFORE_DEFECT), after: patched(process.env.DEFECT) } });

test('follow a research turn', async ({ page, tab, evidence }) => {
  const chat = await ChatPage.open(page, 'launch');
  const rows = await tab.watch('.question, .activity');
  await chat.send('Read the launch notes');

  await evidence.check('the answer arrives', () => answered(chat, 'this week.'));
  await evidence.check('rows never vanish', () => expect(rows).toAlways(neverLess(({ count }) => count)));
});

test('ask two questions in a row', async ({ page, evidence }) => {
  const chat = await ChatPage.open(page, 'servers');
  await chat.send('How was last night?');
  await evidence.check('both are answered', async () => {
    await answered(chat, 'Nothing needs you today.');
    await chat.send('And now?');
    await answered(chat, 'Every service is up.');
  });
});

test.describe(() => {
  test.use({ appOverrides: longChat });

  test('book a table in a long chat', async ({ page, gateway, tab, evidence }) => {
    const chat = await ChatPage.open(page, 'dinner');
    const answers = await tab.watch('.answer');
    await chat.send('Book a table for Friday');

    await evidence.check('the answer arrives', () => answered(chat, 'Enjoy your evening!'));
    await evidence.check('an answer never vanishes', () =>
      expect(answers).toAlways(neverLess(({ text }) => Number(text.includes('You')))),
    );
    await checkNothingDiscarded(evidence, gateway);
  });
});

test('look at another chat during a long reply', async ({ page, gateway, tab, evidence }) => {
  const chat = await ChatPage.open(page, 'dinner');
  const screen = await tab.watch('h1, .reply');
  await chat.send('Tell me a story');
  await expect(chat.answers).toContainText('Once');
  for (const title of ['Lisbon', 'Dinner', 'Lisbon']) {
    await chat.link(title).click();
    await expect(chat.log).toContainText(title === 'Lisbon' ? 'tram 28' : 'a story');
  }
  await expect(chat.link('Dinner')).not.toContainText('Running');
  await gateway.idle();

  await evidence.check('the other chat has only its own reply', () =>
    expect(screen).toNever(({ text, count }) => text.startsWith('Lisbon') && count > 2),
  );
  await checkNothingDiscarded(evidence, gateway);
});

test('reload during a long reply', async ({ page, gateway, evidence }) => {
  const chat = await ChatPage.open(page, 'dinner');
  await chat.send('Tell me a story');
  await expect(chat.answers).toContainText('Once');
  await page.reload();

  await evidence.check('the answer arrives', () => answered(chat, 'The end.'));
  await gateway.idle();
  await evidence.check('the answer stays', () => answered(chat, 'The end.'));
  await checkNothingDiscarded(evidence, gateway);
});

test('reset a turn and ask something else', async ({ page, gateway, evidence }) => {
  const chat = await ChatPage.open(page, 'launch');
  await chat.send('Read the launch notes');
  await expect(chat.activities.first()).toBeVisible();
  await page.getByRole('button', { name: 'Reset' }).click();
  await chat.send('Check the budget');

  await evidence.check('the answer arrives', () => answered(chat, 'rest of the quarter.'));
  await gateway.idle();
  await page.reload();
  await chat.ready();
  await evidence.check('nothing is left of the first turn', async () => {
    expect(await chat.log.innerText()).not.toMatch(/launch/i);
  });
});

test('remove an agent that a colleague still uses', async ({ page, gateway, request, evidence }) => {
  await page.goto('/agents');
  await page.getByRole('region', { name: 'Concierge' }).getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('link', { name: 'Launch' }).click();
  await new ChatPage(page).ready();
  const added = await request.post('/api/agents/concierge/chats', { data: { id: 'birthday', title: 'Birthday' } });
  await gateway.idle();
  await page.goto('/agents');

  await evidence.check('a chat that was accepted is listed or archived', () =>
    expect(page.getByRole('listitem').filter({ hasText: 'Birthday' })).toHaveCount(added.ok() ? 1 : 0),
  );
});

/** For `toAlways`: this measure of the screen is no less than in any earlier frame. */
function neverLess(measure: (sample: Sample) => number): (sample: Sample) => boolean {
  let most = 0;
  return (sample) => measure(sample) === (most = Math.max(most, measure(sample)));
}

async function answered(chat: ChatPage, ending: string): Promise<void> {
  await expect(chat.answers.last()).toContainText(ending);
  await chat.ready();
}

async function checkNothingDiscarded(evidence: Evidence, gateway: Gateway): Promise<void> {
  await evidence.check('no reply that the server had is deleted', () => {
    expect(gateway.requests({ method: 'DELETE' }).filter(({ response }) => response?.json?.deleted)).toEqual([]);
  });
}
