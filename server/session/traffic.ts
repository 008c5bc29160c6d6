import { setMaxListeners } from 'node:events';
import type { Batch } from '../framing/batch.js';
import type { Direction, Frame } from '../model/frame.js';
import { Exchange, type Link, type RequestHead } from '../model/exchange.js';
import { limitError, type Limits } from '../model/limits.js';
import { within } from '../system/within.js';
import { noHost, type Host, type Observer } from './hooks.js';
import { Journal } from './journal.js';
import type { FrameQueue, QueueOwner } from './queue/queue.js';
import type { TimelineWriter } from './timeline-writer.js';

/** The traffic of one test: what is open, what has passed, and who is told of it. Barriers and waits build on this. */
export class Traffic implements QueueOwner {
  /** The exchanges whose client is still connected. */
  readonly open = new Set<Exchange>();
  /** The links whose client's side was cut, and whose server does not know. */
  readonly orphans = new Set<Link>();
  readonly journal: Journal;
  /** Aborted when the test is over. */
  readonly test = new AbortController();
  host: Host = noHost();
  timelineWriter?: TimelineWriter;
  /** How many actions are waiting for `beforeAction`. */
  pauses = 0;
  protected readonly observers = new Set<Observer>();
  protected aborted = false;
  private heldBytes = 0;

  constructor(
    readonly limits: Limits,
    /** The public origin of the app and of each service. */
    readonly origins: ReadonlyMap<string, string>,
  ) {
    this.journal = new Journal(limits);
    setMaxListeners(0, this.test.signal);
  }

  /** For what must not outlast the test. */
  atEnd(tidy: () => void): void {
    this.test.signal.addEventListener('abort', tidy);
  }

  /** Returns the undo. */
  observe(observer: Observer): () => void {
    this.observers.add(observer);
    return () => this.observers.delete(observer);
  }

  now(): number {
    return this.timelineWriter ? this.host.timeline.now() : 0;
  }

  /** Only the first reason is told: the rest would follow from it. */
  abort(error: Error): void {
    if (!this.aborted) this.host.abort(error);
    this.aborted = true;
  }

  accept(head: RequestHead): Exchange {
    const exchange = new Exchange(head, this.now(), this.limits);
    const { exchanges } = this.journal;
    if (exchanges.length < this.limits.journalRequests) exchanges.push(exchange);
    else this.abort(limitError(this.limits, 'journalRequests', `The request ${exchange.label}`));
    this.open.add(exchange);
    return exchange;
  }

  /** Journals an attempt at this exchange that its server may have read, and did not answer. */
  lostAttempt(exchange: Exchange, error: string): void {
    const attempt = Object.assign(new Exchange(exchange, exchange.atMs, this.limits), { tab: exchange.tab, error });
    attempt.aborted = attempt.requestBody.complete = true;
    attempt.endMs = this.now();
    const { exchanges } = this.journal;
    exchanges.splice(exchanges.lastIndexOf(exchange), 0, attempt);
    for (const observer of this.observers) observer.closed?.(attempt);
  }

  progressed(exchange: Exchange): void {
    for (const observer of this.observers) observer.progressed?.(exchange);
  }

  closed(exchange: Exchange): void {
    if (!this.open.delete(exchange)) return;
    exchange.link = undefined;
    exchange.endMs = this.now();
    for (const observer of this.observers) observer.closed?.(exchange);
  }

  arrived(batch: Batch): void {
    this.journal.keep(batch);
    for (const observer of this.observers) observer.arrived?.(batch);
  }

  delivered(exchange: Exchange, from: Direction, frames: () => Frame[]): void {
    for (const observer of this.observers) observer.delivered?.(exchange, from, frames);
  }

  changed(): void {
    for (const observer of this.observers) observer.changed?.();
  }

  account({ exchange }: FrameQueue, bytes: number): void {
    this.heldBytes += bytes;
    if (bytes <= 0 || this.heldBytes <= this.limits.heldBytes) return;
    this.abort(limitError(this.limits, 'heldBytes', `What is held, most recently on ${exchange.label}`));
    exchange.link?.cut('both');
  }

  async beforeAction(title: string): Promise<void> {
    for (const observer of this.observers) {
      if (!observer.beforeAction) continue;
      this.pauses++;
      this.changed();
      await observer.beforeAction(title).finally(() => this.pauses--);
    }
  }

  /** Resolves once what was sent on these links is written, received and painted, as far as each can be. */
  async settle(links: Iterable<Link | undefined>): Promise<void> {
    const distinct = [...new Set(links)].filter((link) => link !== undefined);
    await Promise.all(distinct.map(async (link) => this.received(link.exchange, link.flushed())));
    await this.host.tabs?.painted(distinct.map(({ exchange }) => exchange));
  }

  /** A client that reads nothing never lets a large write finish, so this gives up on it in the end. */
  async received(exchange: Exchange, written: Promise<void>): Promise<void> {
    const { tabs, timeoutMs } = this.host;
    await within(timeoutMs, written);
    if (exchange.fromBrowser) await tabs?.received(exchange);
  }
}
