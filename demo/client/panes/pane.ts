import type { Message, Question } from '../../shared/protocol.js';
import { command, post } from '../api.js';
import { Observable } from '../observable.js';

export type Status = 'loading' | 'ready' | 'replying' | 'reconnecting' | 'failed';

/** The state of the chat that is on screen. Each transport has its own kind. */
export abstract class Pane extends Observable {
  /** What the user should know about the latest turn. */
  notices: string[] = [];
  protected chatId = '';

  abstract get messages(): Message[];
  abstract get status(): Status;
  abstract send(text: string): Promise<void>;
  /** Shows this chat until the returned function is called. */
  abstract open(chatId: string): () => void;

  async stop(): Promise<void> {
    await command(this.url('stop'), post());
  }

  protected url(path: string): string {
    return `/api/chats/${this.chatId}/${path}`;
  }
}

export function questionOf(text: string): Question {
  return { role: 'user', id: crypto.randomUUID(), text, replyId: crypto.randomUUID() };
}
