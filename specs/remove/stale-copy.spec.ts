import { expect, test } from 'holdframe';

test.use({ revisions: { before: { patch: 'demo/defects/remove-stale-copy.patch' } } });

test(
  'remove-stale-copy: a chat added during a removal stays listed',
  { tag: '@showcase' },
  async ({ page, gateway, tab, evidence }) => {
    const dinner = gateway.holdRequest({ service: 'model', url: '/v1/conversations/dinner/archive' });
    gateway.fail({ service: 'model', url: '/v1/conversations/lisbon/archive' }, { status: 409 });
    await page.goto('/agents');
    const agent = page.getByRole('region', { name: 'Concierge' });
    await agent.getByRole('button', { name: 'Remove' }).click();
    await dinner.reached();

    const other = (await tab.open('/agents')).page.getByRole('region', { name: 'Concierge' });
    await other.getByLabel('New chat').fill('Birthday');
    await other.getByRole('button', { name: 'Add' }).click();
    await expect(other.getByRole('listitem')).toHaveText(['Dinner', 'Lisbon', 'Birthday']);
    await dinner.release();
    await expect(page.getByRole('region', { name: 'Archived' })).toBeVisible();
    await expect(page.getByRole('button', { name: 'Removing' })).toBeHidden();

    await evidence.shot('the removal has ended');
    await evidence.check('the agent keeps the chat that refused, and the new one', async () => {
      expect(await agent.getByRole('listitem').allInnerTexts()).toEqual(['Lisbon', 'Birthday']);
    });
  },
);
