import { advance, merge, replyOf } from '../../shared/messages.js';
import type { ChatRow, Message, Question, Reply, TurnEvent } from '../../shared/protocol.js';
import { ask, command, post } from '../api.js';
import { directory } from '../directory.js';
import { Pane, questionOf, type Status } from './pane.js';

/** A chat whose turns stream over EventSource. The sidebar's list mends whatever a lost stream leaves behind. */
export class EventSourcePane extends Pane {
  private saved?: Message[];
  /** The question, shown before the server has confirmed it. */
  private optimistic?: Question;
  /** The reply so far. */
  private inflight?: Reply;
  /** The turn that this pane is waiting for. Events of any other are stale. */
  private streamId?: string;
  private source?: EventSource;
  /** A send or a reset is on its way, so nothing that the server says yet reflects it. */
  private writing = false;
  /** Goes up with each change that makes history which was asked for earlier out of date. */
  private edits = 0;

  get messages(): Message[] {
    const turn = [this.optimistic, this.streamId ? this.inflight : undefined];
    return merge(
      this.saved ?? [],
      turn.filter((message) => message !== undefined),
    );
  }

  get status(): Status {
    return this.streamId ? 'replying' : this.saved && !this.writing ? 'ready' : 'loading';
  }

  get canReset(): boolean {
    return !this.writing;
  }

  open(chatId: string): () => void {
    this.chatId = chatId;
    const unsubscribe = directory.subscribe(() => void this.onList());
    void this.onList();
    return () => {
      unsubscribe();
      this.edits++;
      this.source?.close();
    };
  }

  async send(text: string): Promise<void> {
    const question = (this.optimistic = questionOf(text));
    this.streamId = question.replyId;
    this.inflight = replyOf(question.replyId);
    if (await this.write('turns', question)) this.listen(question.replyId);
  }

  async reset(): Promise<void> {
    this.source?.close();
    this.saved = [];
    this.optimistic = this.inflight = this.streamId = undefined;
    await this.write('reset');
  }

  private async write(path: string, body?: object): Promise<boolean> {
    this.writing = true;
    this.edits++;
    this.notices = [];
    this.changed();
    const objection = await command(this.url(path), post(body));
    this.writing = false;
    if (objection) this.notices = [objection];
    this.changed();
    void directory.refresh();
    return !objection;
  }

  private listen(id: string): void {
    this.source?.close();
    const source = (this.source = new EventSource(this.url(`streams/${id}`)));
    this.streamId = id;
    const onMessage = ({ data }: MessageEvent<string>): void => {
      const event = JSON.parse(data) as TurnEvent;
      if (event.type === 'done') source.close();
      if (event.id === this.streamId) this.apply(event);
    };
    for (const type of ['start', 'part', 'done']) source.addEventListener(type, onMessage);
  }

  private apply(event: TurnEvent): void {
    this.inflight = advance(this.inflight?.parts ?? [], event);
    if (event.type === 'start') this.optimistic = event.question;
    if (event.type === 'done') {
      this.saved = this.messages;
      this.optimistic = this.inflight = this.streamId = undefined;
      this.edits++;
      void directory.refresh();
    }
    this.changed();
  }

  private async onList(): Promise<void> {
    const row = directory.row(this.chatId);
    if (!row || this.writing || !(await this.catchUp(row))) return;
    if (row.status === 'idle') {
      this.reconcileIdle(row);
      this.purgeInflight(row);
      this.retireOptimistic(row);
    } else if (row.latest && row.latest !== this.streamId && !this.saved?.some(({ id }) => id === row.latest)) {
      this.listen(row.latest);
    }
    this.changed();
  }

  /** Loads what no stream is going to bring. Returns false if that failed, or if the pane moved on meanwhile. */
  private async catchUp(row: ChatRow): Promise<boolean> {
    const isCurrent = row.latest === (row.status === 'idle' ? this.saved?.at(-1)?.id : this.streamId);
    if (this.saved && (isCurrent || this.ownStreamIsOpen(row))) return true;
    const { edits } = this;
    const history = await ask<Message[]>(this.url('messages'));
    if (!history || edits !== this.edits) return false;
    this.saved = history;
    this.edits++;
    return true;
  }

  /** The list can say "idle" before the stream's `done` arrives. While this holds, the turn is `done`'s to settle. */
  private ownStreamIsOpen(row: ChatRow): boolean {
    return this.source?.readyState === EventSource.OPEN && this.streamId !== undefined && this.streamId === row.latest;
  }

  private reconcileIdle(row: ChatRow): void {
    if (this.ownStreamIsOpen(row)) return;
    this.streamId = undefined;
  }

  private purgeInflight(row: ChatRow): void {
    if (this.ownStreamIsOpen(row)) return;
    this.inflight = undefined;
  }

  private retireOptimistic(row: ChatRow): void {
    if (this.ownStreamIsOpen(row)) return;
    this.optimistic = undefined;
  }
}
