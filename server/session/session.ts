import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { within } from '../system/within.js';
import { BarrierRegistry } from './barriers/registry.js';
import type { Entry } from '../model/entry.js';
import { Exchange, type Link } from '../model/exchange.js';
import type { Batch } from '../framing/batch.js';
import type { Direction, Frame } from '../model/frame.js';
import type { FrameQueue, QueueOwner } from './queue/queue.js';
import { noHost, type Host } from './hooks.js';
import { Journal } from './journal.js';
import { limitError, type Limits } from '../model/limits.js';
import { TimelineWriter } from './timeline-writer.js';

/** Follows the traffic. Every call but `beforeAction` is synchronous. */
export interface Observer {
  /** A request has arrived, or has gained its body, its response's head or its response's body. */
  progressed?(exchange: Exchange): void;
  /** The client's side has closed. */
  closed?(exchange: Exchange): void;
  /** Frames have come from their sender. They may yet be held. */
  arrived?(batch: Batch): void;
  delivered?(exchange: Exchange, from: Direction, frames: () => Frame[]): void;
  /** A barrier has caught or let go of something, or a stream has ended. */
  changed?(): void;
  /** Each action waits for this. The time does not count against any wait. */
  beforeAction?(title: string): Promise<void>;
}

/**
 * The hub of the gateway. It lasts as long as its ports do, and serves one test at a time.
 *
 *   client ─► relay/request ─► [request barriers, fail] ─► relay/upstream ─► server
 *   client ◄─ relay/reply ◄─ queue [response and frame barriers, stall] ◄─ framer ◄─ relay/response ◄─ server
 *                              │                                             │
 *                              └──► observers: idle, seen, timeline ◄────────┴──► journal
 */
export class Session implements QueueOwner {
  /** The public origin of the app and of each service. */
  readonly origins = new Map<string, string>();
  /** The exchanges whose client is still connected. */
  readonly open = new Set<Exchange>();
  host: Host = noHost();
  journal: Journal;
  barriers = new BarrierRegistry(this);
  timelineWriter?: TimelineWriter;
  /** Aborted when the test is over. */
  test = newTest();
  /** How many actions are waiting for `beforeAction`. */
  pauses = 0;
  private readonly observers = new Set<Observer>();
  private heldBytes = 0;
  private aborted = false;

  constructor(readonly limits: Limits) {
    this.journal = new Journal(limits);
  }

  /** What passed since the last test ended, such as the app's calls as it started, stays in the journal. */
  begin(host: Host): void {
    this.host = host;
    this.aborted = false;
    this.timelineWriter = new TimelineWriter(host.timeline);
    this.observe(this.timelineWriter);
  }

  /** Lets go of everything, and forgets all but the connections that servers keep open between them. */
  end(): void {
    this.barriers.finish();
    this.test.abort();
    this.observers.clear();
    this.host = noHost();
    this.timelineWriter = undefined;
    this.test = newTest();
    this.barriers = new BarrierRegistry(this);
    this.journal = new Journal(this.limits);
    this.journal.exchanges.push(...[...this.open].filter(({ fromBrowser, aborted }) => !fromBrowser && !aborted));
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

  /** What each barrier holds now. */
  holding(): { barrier: string; entries: Entry[] }[] {
    return this.barriers.holding();
  }

  now(): number {
    return this.timelineWriter ? this.host.timeline.now() : 0;
  }

  /** Only the first reason is told: the rest would follow from it. */
  abort(error: Error): void {
    if (!this.aborted) this.host.abort(error);
    this.aborted = true;
  }

  accept(service: string, { method, url, headers }: Pick<IncomingMessage, 'method' | 'url' | 'headers'>): Exchange {
    const exchange = new Exchange(service, method!, url!, headers, this.now(), this.limits);
    const { exchanges } = this.journal;
    if (exchanges.length < this.limits.journalRequests) exchanges.push(exchange);
    else this.abort(limitError(this.limits, 'journalRequests', `The request ${exchange.label}`));
    this.open.add(exchange);
    return exchange;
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

function newTest(): AbortController {
  const test = new AbortController();
  setMaxListeners(0, test.signal);
  return test;
}
