import { advance, merge, partsOf, replyOf } from '../../shared/messages.js';
import type { EventPage, Message, TurnEvent } from '../../shared/protocol.js';
import { ask, command, keepAsking, post, sleep } from '../api.js';
import { directory } from '../directory.js';
import { Pane, questionOf, type Status } from './pane.js';

const POLL_MS = 150;

/** A chat that follows the server's event log by polling it. */
export class PollingPane extends Pane {
  messages: Message[] = [];
  private isOpen = false;
  private loaded = false;
  /** The id of the reply that is being written. */
  private awaited?: string;
  /** The index of the last event seen, and the log that it counts in. */
  private cursor = -1;
  private log?: string;

  get status(): Status {
    return !this.loaded ? 'loading' : this.awaited ? 'replying' : 'ready';
  }

  open(chatId: string): () => void {
    this.chatId = chatId;
    this.isOpen = true;
    void this.poll();
    return () => (this.isOpen = false);
  }

  async send(text: string): Promise<void> {
    const question = questionOf(text);
    this.messages = merge(this.messages, [question, replyOf(question.replyId)]);
    this.awaited = question.replyId;
    this.notices = [];
    this.changed();
    const objection = await command(this.url('turns'), post(question));
    void directory.refresh();
    if (!objection) return;
    this.awaited = undefined;
    this.notices = [objection];
    this.changed();
  }

  private async poll(): Promise<void> {
    await this.loadHistory();
    while (this.isOpen) {
      const page = await ask<EventPage>(this.url(`events?since=${this.cursor}`));
      if (page) await this.take(page);
      await sleep(POLL_MS);
    }
  }

  private async take({ log, index, events }: EventPage): Promise<void> {
    // After a restart the log is empty, or shorter, or by now as long again. A new tab has nothing to take back.
    if (this.log !== undefined && log !== this.log) {
      this.log = log;
      this.cursor = -1;
      return this.loadHistory();
    }
    this.log = log;
    this.cursor = Math.max(this.cursor, index);
    for (const event of events) this.apply(event);
    if (events.length > 0) this.changed();
  }

  private apply(event: TurnEvent): void {
    const reply = advance(partsOf(this.messages, event.id), event);
    this.messages = merge(this.messages, event.type === 'start' ? [event.question, reply] : [reply]);
    if (event.type === 'start') this.awaited = event.id;
    if (event.type === 'done' && event.id === this.awaited) this.awaited = undefined;
  }

  private async loadHistory(): Promise<void> {
    const history = await keepAsking<Message[]>(this.url('messages'), () => this.isOpen);
    if (!history) return;
    this.messages = merge(this.messages, history);
    if (history.some(({ id }) => id === this.awaited)) this.awaited = undefined;
    this.loaded = true;
    this.changed();
  }
}
