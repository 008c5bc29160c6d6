import { expect, test } from 'holdframe';

test.use({ revisions: { before: { patch: 'demo/defects/remove-orphan.patch' } } });

test('remove-orphan: a chat added during a removal keeps its agent', async ({ page, gateway, tab, evidence }) => {
  const dinner = gateway.holdRequest({ service: 'model', url: '/v1/conversations/dinner/archive' });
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
  await evidence.check('the agent stays with the new chat, until a retry removes both', async () => {
    expect(await agent.getByRole('listitem').allInnerTexts()).toEqual(['Birthday']);
    await expect(agent.getByRole('alert')).toContainText('Try again');
    await agent.getByRole('button', { name: 'Remove' }).click();
    await expect(agent).toBeHidden();
    await expect(page.getByRole('region', { name: 'Archived' })).toContainText('Birthday');
  });
});
