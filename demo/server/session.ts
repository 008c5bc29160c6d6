import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { pausePoint } from 'holdframe/point';
import { merge, replyOf } from '../shared/messages.js';
import type { Message, Part, Question, Reply, TurnEvent } from '../shared/protocol.js';
import { load, save } from './disk.js';
import { FIRST_MESSAGES } from './first-run.js';
import { generate } from './provider.js';

interface Stored {
  messages: Message[];
  /** A background turn that was under way. */
  unfinished?: { question: Question; parts: Part[] };
}

/** One chat: its transcript, and the one run that may be writing a reply to it. */
export class Session extends EventEmitter<{ event: [TurnEvent]; abandoned: [] }> {
  messages: Message[];
  /** What happened since this process started. It is in memory only. */
  readonly log = { id: randomUUID(), events: [] as TurnEvent[] };
  /** The latest turn. Its reply joins `messages` only at the end. */
  private turn?: { question: Question; reply: Reply };
  /** Set while the session is busy. */
  private abort?: AbortController;
  /** Each run carries the number that it started with, and a stale one touches nothing. */
  private generation = 0;

  /** A `background` turn outlives a crash. Any other is the page's to ask for again. */
  constructor(
    private readonly chatId: string,
    private readonly background: boolean,
  ) {
    super();
    this.setMaxListeners(0);
    const stored = load<Stored>(`chat-${chatId}`);
    this.messages = stored?.messages ?? FIRST_MESSAGES[chatId] ?? [];
    if (stored?.unfinished) this.start(stored.unfinished.question, stored.unfinished.parts);
  }

  /** The reply that is being written. */
  get live(): Reply | undefined {
    return this.abort && this.turn?.reply;
  }

  /** Starts a run, and aborts any live one. */
  start(question: Question, parts: Part[] = []): void {
    this.abandon();
    this.messages = merge(this.messages, [question]);
    this.turn = { question, reply: replyOf(question.replyId, parts) };
    this.abort = new AbortController();
    this.announce({ type: 'start', id: question.replyId, question, parts: [...parts] });
    void this.run(this.generation, question, parts.length, this.abort.signal);
  }

  /** Ends the run early. What it has written is kept. */
  stop(): void {
    this.abort?.abort();
  }

  reset(): void {
    this.abandon();
    this.messages = [];
    this.store();
  }

  /** Whether there was such a reply, live or saved. */
  deleteReply(id: string): boolean {
    const existed = this.live?.id === id || this.messages.some((message) => message.id === id);
    if (this.turn?.reply.id === id) this.abandon();
    this.messages = this.messages.filter((message) => message.id !== id);
    this.store();
    return existed;
  }

  private async run(generation: number, question: Question, from: number, signal: AbortSignal): Promise<void> {
    for await (const part of generate({ text: question.text, from }, signal)) {
      if (generation !== this.generation) break;
      this.append(part);
    }
    await pausePoint('clean-up', { question: question.text });
    if (generation !== this.generation) return;
    this.finish(question.replyId);
  }

  private append(part: Part): void {
    if (!this.turn) return;
    this.turn.reply.parts.push(part);
    this.announce({ type: 'part', id: this.turn.reply.id, part });
  }

  private finish(id: string): void {
    if (this.turn) this.messages = merge(this.messages, [this.turn.reply]);
    this.abort = undefined;
    this.announce({ type: 'done', id, parts: this.turn?.reply.parts ?? [] });
  }

  private abandon(): void {
    this.generation++;
    this.abort?.abort();
    this.abort = this.turn = undefined;
    this.emit('abandoned');
  }

  /** The disk comes first: nobody is told what a crash could take back. */
  private announce(event: TurnEvent): void {
    if (this.background || event.type !== 'part') this.store();
    this.log.events.push(event);
    this.emit('event', event);
  }

  private store(): void {
    const { messages, turn, background, live } = this;
    const unfinished = background && turn && live ? { question: turn.question, parts: live.parts } : undefined;
    save(`chat-${this.chatId}`, { messages, unfinished } satisfies Stored);
  }
}
