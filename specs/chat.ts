import { expect, type Locator, type Page } from 'holdframe';

/** The chat page, as a user sees it. */
export class ChatPage {
  readonly log: Locator;
  readonly status: Locator;
  /** The text of each reply. */
  readonly answers: Locator;
  readonly activities: Locator;

  constructor(readonly page: Page) {
    this.log = page.getByRole('log');
    this.status = page.getByRole('status');
    this.answers = page.locator('.answer');
    this.activities = page.locator('.activity');
  }

  static async open(page: Page, id: string): Promise<ChatPage> {
    const chat = new ChatPage(page);
    await page.goto(`/chats/${id}`);
    await chat.ready();
    return chat;
  }

  async send(text: string): Promise<void> {
    await this.page.getByLabel('Message').fill(text);
    await this.page.getByRole('button', { name: 'Send' }).click();
  }

  /** A chat's entry in the sidebar. */
  link(title: string): Locator {
    return this.page.getByRole('link', { name: title });
  }

  /** Waits until no reply is under way. */
  async ready(): Promise<void> {
    await expect(this.status).toHaveText('Ready');
  }

  /** Waits until any recovery is over, whatever came of it. */
  async recovered(): Promise<void> {
    await expect(this.status).not.toHaveText('Reconnecting');
  }
}
