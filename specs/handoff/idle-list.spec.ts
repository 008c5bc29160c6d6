import { expect, test } from 'holdframe';
import { ChatPage } from '../chat.js';

// Three clean-ups make the same mistake, so one interleaving shows them all.
for (const defect of ['handoff-reconcile', 'handoff-inflight', 'handoff-optimistic']) {
  const tag = defect === 'handoff-reconcile' ? ['@showcase'] : [];
  test.describe(() => {
    test.use({ revisions: { before: { patch: `demo/defects/${defect}.patch` } } });

    test(`${defect}: an idle sidebar leaves the live turn alone`, { tag }, async ({ page, gateway, tab, evidence }) => {
      const done = gateway.holdTerminal('/api/chats/launch/streams/*');
      const finished = { agents: [{ chats: [{ id: 'launch', status: 'idle', replies: 1 }] }] };
      const idleLists = gateway.holdResponse({ url: '/api/agents', json: finished }, { all: true });
      const chat = await ChatPage.open(page, 'launch');
      await chat.send('Read the launch notes');
      await done.reached();
      await expect(chat.answers).toContainText('this week.');

      const rows = await tab.watch('.activity');
      const pane = { locator: page.getByRole('main') };
      const live = await evidence.shot('the pane, before the idle list', pane);
      await idleLists.step();
      await expect(chat.link('Launch')).toContainText('1 reply');
      await evidence.shot('the sidebar says idle, and done is held');
      const idle = await evidence.shot('the pane, after the idle list', pane);
      await done.release();
      await idleLists.disarm();

      await evidence.check('three rows are in every painted frame', () => expect(rows).toAlways((s) => s.count === 3));
      await evidence.check('the idle list leaves the pane unchanged', () => expect(idle).toMatchShot(live));
      await evidence.check('the answer settles', async () => {
        await expect(chat.status).toHaveText('Ready');
        await expect(chat.answers).toContainText('this week.');
      });
      await evidence.check('a reload shows the same', () => expect(chat.log).toSurviveReload());
    });
  });
}
