import type { HoldframeError } from '../../model/errors.js';
import type { Entry } from '../../model/entry.js';
import type { Exchange, Link } from '../../model/exchange.js';
import type { Piece } from '../queue/piece.js';
import { linkOf, type FrameQueue } from '../queue/queue.js';
import type { Traffic } from '../traffic.js';
import { HoldBarrier } from './barrier.js';
import type { FrameBarrier } from './frame-barrier.js';
import type { Hold } from './hold.js';
import type { Kind, Rule } from './rule.js';

export interface Unreached {
  armedAtMs: number;
  error: HoldframeError;
  /** A wait for it has already failed. */
  reported: boolean;
}

const SHOWN_ENTRIES = 20;

/** All that one test has armed, and the offering of traffic to it. */
export class BarrierRegistry {
  private rules: Rule[] = [];
  private unreached?: Unreached[];

  constructor(private readonly session: Traffic) {}

  arm<T extends Rule>(rule: T): T {
    // One that was reached and holds nothing has no more part to play.
    this.rules = this.rules.filter((old) => old.catching || old.reachedOrder === undefined || holdsAny(old));
    this.rules.push(rule);
    return rule;
  }

  /** A new barrier also sees the frames that wait behind others, since the client has not had them yet. */
  offerQueued(barrier: FrameBarrier): void {
    const queues = [...this.session.open].flatMap((exchange) => linkOf(exchange)?.queues ?? []);
    const waiting = queues
      .filter((queue) => queue.queued.length > 0 && barrier.ask(() => barrier.wants(queue)))
      .flatMap((queue) => queue.queued.map((piece, place) => ({ queue, piece, place })))
      .filter(({ piece, place }) => place > 0 || piece.holds === 0)
      .sort((a, b) => a.piece.order - b.piece.order);
    for (const { queue, piece } of waiting) {
      if (barrier.catching) barrier.ask(() => barrier.offer(queue, piece));
    }
  }

  /** Whether a request must wait until its tab is known. */
  get asksForTab(): boolean {
    return this.rules.some(({ catching, needsTab }) => catching && needsTab);
  }

  /** The rules of these kinds that may match, by what the request's head says. */
  addressedTo(exchange: Exchange, ...kinds: Kind[]): Rule[] {
    return this.rules.filter(
      (rule) => rule.catching && kinds.includes(rule.kind) && rule.ask(() => rule.matcher.fitsAddress(exchange)),
    );
  }

  /** Offers a request, a response or a point to the barriers of that kind. */
  offer(kind: 'request' | 'response' | 'point', exchange: Exchange, make: () => Hold): void {
    const body = kind === 'response' ? exchange.responseBody : exchange.requestBody;
    this.share(this.addressedTo(exchange, kind) as HoldBarrier[], (barrier) => {
      const { matcher } = barrier;
      return matcher.fits(exchange) && matcher.fitsBody(body) && barrier.take(make);
    });
  }

  /** Returns whether a `fail` took the request. */
  fail(link: Link): boolean {
    return this.addressedTo(link.exchange, 'fail').some((rule) => rule.ask(() => rule.refuses!(link)));
  }

  /** Whether any barrier is waiting for a frame of this stream. */
  wants(queue: FrameQueue): boolean {
    return this.rules.some((rule) => catchesFrames(rule) && rule.ask(() => rule.wants(queue)));
  }

  /** False only if no barrier can catch any frame in these bytes. */
  mayCatch(queue: FrameQueue, bytes: Buffer): boolean {
    return this.rules.some((rule) => catchesFrames(rule) && rule.ask(() => rule.mayCatch(queue, bytes)));
  }

  /** Queues frames, lets the barriers catch theirs, and delivers what is free. */
  enqueue(queue: FrameQueue, pieces: Piece[]): void {
    const barriers = this.rules.filter(catchesFrames).filter((rule) => rule.ask(() => rule.wants(queue)));
    for (const piece of pieces) {
      queue.add(piece);
      if (barriers.length > 0 && piece.state === 'queued') this.share(barriers, (one) => one.offer(queue, piece));
    }
    queue.pump();
  }

  holding(): { barrier: string; entries: Entry[] }[] {
    return this.rules
      .filter(holdsAny)
      .map((barrier) => ({ barrier: barrier.description, entries: barrier.entries(SHOWN_ENTRIES) }));
  }

  /** Lets go of everything, and returns the required barriers that were never reached. */
  finish(): Unreached[] {
    if (this.unreached) return this.unreached;
    this.unreached = this.rules
      .filter((rule) => !rule.optional && rule.reachedOrder === undefined)
      .map((rule) => ({ armedAtMs: rule.armedAtMs, error: rule.neverReached(''), reported: rule.reported }));
    // Before any is let go, so that none catches what another releases.
    for (const rule of this.rules) rule.catching = false;
    for (const rule of this.rules.splice(0)) rule.abandon();
    return this.unreached;
  }

  /** Barriers that overlap all hold what they match, but two that were armed alike take one each. */
  private share<T extends HoldBarrier>(barriers: T[], offer: (barrier: T) => boolean): void {
    let takers: string[] | undefined;
    for (const barrier of barriers) {
      const single = !barrier.all && barrier.matcher.match.nth === undefined;
      if (!barrier.catching || (single && takers?.includes(barrier.description))) continue;
      if (barrier.ask(() => offer(barrier)) && single) (takers ??= []).push(barrier.description);
    }
  }
}

function catchesFrames(rule: Rule): rule is FrameBarrier {
  return rule.catching && rule.kind === 'frame';
}

function holdsAny(rule: Rule): rule is HoldBarrier {
  return rule instanceof HoldBarrier && rule.held > 0;
}
