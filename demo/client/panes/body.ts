import { advance, merge, partsOf, replyOf } from '../../shared/messages.js';
import type { ActiveStream, Message, Question, Reply, TurnEvent } from '../../shared/protocol.js';
import { framesOf } from '../../shared/sse.js';
import { ask, keepAsking, post, RETRY_MS } from '../api.js';
import { directory } from '../directory.js';
import { Pane, questionOf, type Status } from './pane.js';

/** A question whose reply this pane has not seen the end of. */
interface Turn {
  question: Question;
  regenerated?: boolean;
}

/** A chat whose reply streams in the POST's own body, which a sleeping phone loses. It serves one chat after another. */
export class BodyPane extends Pane {
  status: Status = 'loading';
  /** The transcript, with the partial reply of this pane's own POST. */
  private transcript: Message[] = [];
  /** A reply that is read from a rejoined stream. */
  private joined?: Reply;
  private turn?: Turn;
  /** Set while a body is being read. */
  private reader?: AbortController;
  private recoveries = 0;
  private timer?: number;

  get messages(): Message[] {
    const { transcript, joined } = this;
    return joined && !transcript.some(({ id }) => id === joined.id) ? [...transcript, joined] : transcript;
  }

  get isStreaming(): boolean {
    return this.reader !== undefined;
  }

  open(chatId: string): () => void {
    let isOpen = true;
    this.chatId = chatId;
    this.transcript = [];
    this.notices = [];
    this.show('loading');
    void keepAsking<Message[]>(this.url('messages'), () => isOpen).then((history) => history && this.begin(history));
    return () => {
      isOpen = false;
      this.stopLocally();
      this.turn = this.joined = undefined;
    };
  }

  async send(text: string): Promise<void> {
    const question = questionOf(text);
    this.transcript = merge(this.transcript, [question, replyOf(question.replyId)]);
    this.notices = [];
    this.show('replying');
    await this.generate((this.turn = { question }));
  }

  /** Asks the last question again. */
  async retry(): Promise<void> {
    const question = this.transcript.findLast((message) => message.role === 'user');
    if (!question) return;
    const turn = (this.turn = { question });
    this.transcript = merge(this.transcript, [replyOf(question.replyId)]);
    this.notices = [];
    this.show('replying');
    const deleted = await this.deleteReply(turn);
    if (turn === this.turn) await (deleted ? this.generate(turn) : this.recover());
  }

  /** Lets go of the body, which may be dead without ever saying so. The server goes on generating. */
  stopLocally(): void {
    this.reader?.abort();
    this.reader = undefined;
  }

  /** Rejoins a live stream; else loads the saved reply; else regenerates once. Silence is never taken for a no. */
  async recover(): Promise<void> {
    const { turn } = this;
    if (!turn || this.isStreaming) return;
    const { question, regenerated } = turn;
    const recovery = ++this.recoveries;
    const isReplaced = (): boolean => recovery !== this.recoveries;
    const isOffScreen = (): boolean => turn !== this.turn;
    const isStale = (): boolean => isReplaced() || isOffScreen();
    clearTimeout(this.timer);
    this.show('reconnecting');

    const streams = await ask<ActiveStream[]>(this.url('streams'));
    if (isStale()) return;
    if (!streams) return this.recoverSoon();
    const live = streams.find(({ id }) => id === question.replyId);
    if (live) return this.rejoin(live);

    const history = await ask<Message[]>(this.url('messages'));
    if (isStale()) return;
    if (!history) return this.recoverSoon();
    const isSaved = history.some(({ id }) => id === question.replyId);
    if (isSaved) return this.settle(history);

    if (regenerated) return this.giveUp();
    const deleted = await this.deleteReply(turn);
    if (isStale()) return;
    if (!deleted) return this.recoverSoon();
    turn.regenerated = true;
    this.notices = [...this.notices, 'The reply was lost, so it was asked for again.'];
    await this.generate(turn);
  }

  private begin(history: Message[]): void {
    const last = history.at(-1);
    if (last?.role !== 'user') return this.settle(history);
    this.transcript = history;
    this.turn = { question: last };
    void this.recover();
  }

  private recoverSoon(): void {
    this.timer = window.setTimeout(() => this.recover(), RETRY_MS);
  }

  private async generate({ question }: Turn): Promise<void> {
    await this.read(this.url('reply'), post(question), (reply) => {
      this.transcript = merge(this.transcript, [reply]);
    });
  }

  private async rejoin({ id, checkpoint }: ActiveStream): Promise<void> {
    // The joined reply takes the partial's place, so it must start with no less than what is on screen.
    const shown = partsOf(this.messages, id);
    this.joined = replyOf(id, shown.length > checkpoint.length ? shown : checkpoint);
    this.transcript = this.transcript.filter((message) => message.id !== id);
    this.changed();
    void this.catchUp();
    await this.read(this.url(`streams/${id}`), {}, (reply) => (this.joined = reply));
  }

  /** Picks up what was saved while the page was away. The reply may end before this lands, so it only ever adds. */
  private async catchUp(): Promise<void> {
    const { chatId } = this;
    const history = await ask<Message[]>(this.url('messages'));
    if (!history || chatId !== this.chatId) return;
    this.transcript = merge(this.transcript, history);
    this.changed();
  }

  private async read(url: string, init: RequestInit, onReply: (reply: Reply) => void): Promise<void> {
    const { signal } = (this.reader = new AbortController());
    let reply: Reply | undefined;
    try {
      for await (const event of framesOf<TurnEvent>(await fetch(url, { ...init, signal }))) {
        if (signal.aborted) return;
        reply = advance(reply?.parts ?? [], event);
        if (event.type !== 'part') void directory.refresh();
        if (event.type === 'done') return this.settle([reply]);
        // A regeneration starts from nothing. The lost partial stays on screen until it has been overtaken.
        if (reply.parts.length >= partsOf(this.messages, reply.id).length) onReply(reply);
        this.show('replying');
      }
    } catch {
      // A broken body and one that ends early mean the same: ask the server what became of the reply.
    }
    if (signal.aborted) return;
    this.reader = undefined;
    this.show('reconnecting');
    this.recoverSoon();
  }

  private deleteReply({ question }: Turn): Promise<unknown> {
    return ask(this.url(`messages/${question.replyId}`), { method: 'DELETE' });
  }

  private settle(saved: Message[]): void {
    this.transcript = merge(this.transcript, saved);
    this.turn = this.joined = this.reader = undefined;
    this.show('ready');
  }

  private giveUp(): void {
    this.transcript = this.messages;
    this.turn = this.joined = undefined;
    this.show('failed');
  }

  private show(status: Status): void {
    this.status = status;
    this.changed();
  }
}
