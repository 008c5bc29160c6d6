import { expect, test, type Page } from '@playwright/test';

async function open(page: Page, chat: string): Promise<void> {
  await page.goto(`/chats/${chat}`);
  await expect(page.getByRole('status')).toHaveText('Ready');
}

async function send(page: Page, text: string): Promise<void> {
  await page.getByLabel('Message').fill(text);
  await page.getByRole('button', { name: 'Send' }).click();
}

test('the researcher shows its steps and answers', async ({ page }) => {
  await open(page, 'launch');
  await send(page, 'Read the launch notes');
  await expect(page.getByRole('log')).toContainText('The launch moves to 14 May');
  await expect(page.locator('.activity')).toHaveCount(3);
  await expect(page.getByRole('status')).toHaveText('Ready');
});

test('reset starts the chat afresh', async ({ page }) => {
  await open(page, 'launch');
  await send(page, 'Read the launch notes');
  await expect(page.getByRole('log')).toContainText('close them this week.');
  await page.getByRole('button', { name: 'Reset' }).click();
  await send(page, 'Check the budget');
  await expect(page.getByRole('log')).toContainText('the rest of the quarter.');
  await expect(page.locator('.question')).toHaveText(['Check the budget']);
});

test('the watchkeeper answers a follow-up', async ({ page }) => {
  await open(page, 'servers');
  await send(page, 'How was last night?');
  await expect(page.getByRole('log')).toContainText('Nothing needs you today.');
  await send(page, 'And now?');
  await expect(page.getByRole('log')).toContainText('Every service is up.');
});

test('the concierge books a table', async ({ page }) => {
  await open(page, 'dinner');
  await send(page, 'Book a table for Friday');
  await expect(page.getByRole('log')).toContainText('Enjoy your evening!');
  await expect(page.getByRole('log')).toContainText('Booked Café Mirante');
  await expect(page.getByRole('status')).toHaveText('Ready');
});

test('the concierge tells a story', async ({ page }) => {
  await open(page, 'lisbon');
  await send(page, 'Tell me a story');
  await expect(page.getByRole('log')).toContainText('The end.');
});

test('a long reply goes on after a reload', async ({ page }) => {
  await open(page, 'lisbon');
  await send(page, 'Tell me a story');
  await expect(page.getByRole('log')).toContainText('Once there was');
  await page.reload();
  await expect(page.getByRole('log')).toContainText('The end.');
});

test('each chat keeps its own messages', async ({ page }) => {
  const visit = async (name: string, text: string): Promise<void> => {
    await page.getByRole('link', { name }).click();
    await expect(page.getByRole('log')).toContainText(text);
  };
  await open(page, 'lisbon');
  await send(page, 'Tell me a story');
  await expect(page.getByRole('log')).toContainText('Once there was');
  await visit('Dinner', '30 May is free.');
  await visit('Lisbon', 'The end.');
  await visit('Dinner', '30 May is free.');
  await expect(page.getByRole('log')).not.toContainText('lighthouse');
});
