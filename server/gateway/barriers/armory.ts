import type { HoldframeError } from '../../errors.js';
import type { Entry } from '../entry.js';
import type { Exchange, Link } from '../exchange.js';
import type { Piece } from '../frames/piece.js';
import type { FrameQueue } from '../frames/queue.js';
import type { Traffic } from '../traffic.js';
import { HoldBarrier } from './barrier.js';
import type { FailTrap } from './failure.js';
import type { FrameBarrier } from './frame-barrier.js';
import type { Hold } from './hold.js';
import type { Kind, Trap } from './trap.js';

export interface Unreached {
  armedAtMs: number;
  error: HoldframeError;
  /** A wait for it has already failed. */
  reported: boolean;
}

const SHOWN_ENTRIES = 20;

/** All that one test has armed, and the offering of traffic to it. */
export class Armory {
  firstReachedAtMs: number | undefined;
  private traps: Trap[] = [];
  private unreached?: Unreached[];

  constructor(private readonly traffic: Traffic) {}

  arm<T extends Trap>(trap: T): T {
    // One that was reached and holds nothing has no more part to play.
    this.traps = this.traps.filter((old) => old.catching || old.reachedOrder === undefined || holdsAny(old));
    this.traps.push(trap);
    return trap;
  }

  /** A new barrier also sees the frames that wait behind others, since the client has not had them yet. */
  offerQueued(barrier: FrameBarrier): void {
    const queues = [...this.traffic.open].flatMap(({ link }) => link?.queues ?? []);
    const waiting = queues
      .filter((queue) => queue.queued.length > 0 && this.ask(barrier, () => barrier.wants(queue)))
      .flatMap((queue) => queue.queued.map((piece, place) => ({ queue, piece, place })))
      .filter(({ piece, place }) => place > 0 || piece.holds === 0)
      .sort((a, b) => a.piece.order - b.piece.order);
    for (const { queue, piece } of waiting) {
      if (barrier.catching) this.ask(barrier, () => barrier.offer(queue, piece));
    }
  }

  /** Whether a request must wait until its tab is known. */
  get asksForTab(): boolean {
    return this.traps.some(({ catching, matcher }) => catching && matcher.match.tab !== undefined);
  }

  /** The traps of these kinds that may match, by what the request's head says. */
  addressedTo(exchange: Exchange, ...kinds: Kind[]): Trap[] {
    return this.traps.filter(
      (trap) => trap.catching && kinds.includes(trap.kind) && this.ask(trap, () => trap.matcher.fitsAddress(exchange)),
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
    const { exchange } = link;
    return (this.addressedTo(exchange, 'fail') as FailTrap[]).some((trap) =>
      this.ask(
        trap,
        () => trap.matcher.fits(exchange) && trap.matcher.fitsBody(exchange.requestBody) && trap.take(link),
      ),
    );
  }

  /** Whether any barrier is waiting for a frame of this stream. */
  wants(queue: FrameQueue): boolean {
    return this.traps.some((trap) => catchesFrames(trap) && this.ask(trap, () => trap.wants(queue)));
  }

  /** False only if no barrier can catch any frame in these bytes. */
  mayCatch(queue: FrameQueue, bytes: Buffer): boolean {
    return this.traps.some((trap) => catchesFrames(trap) && this.ask(trap, () => trap.mayCatch(queue, bytes)));
  }

  /** Queues frames, lets the barriers catch theirs, and delivers what is free. */
  enqueue(queue: FrameQueue, pieces: Piece[]): void {
    const barriers = this.traps.filter(catchesFrames).filter((trap) => this.ask(trap, () => trap.wants(queue)));
    for (const piece of pieces) {
      queue.add(piece);
      if (barriers.length > 0 && piece.state === 'queued') this.share(barriers, (one) => one.offer(queue, piece));
    }
    queue.pump();
  }

  holding(): { barrier: string; entries: Entry[] }[] {
    return this.traps
      .filter(holdsAny)
      .map((barrier) => ({ barrier: barrier.description, entries: barrier.entries(SHOWN_ENTRIES) }));
  }

  /** Lets go of everything, and returns the required barriers that were never reached. */
  finish(): Unreached[] {
    if (this.unreached) return this.unreached;
    this.unreached = this.traps
      .filter((trap) => !trap.optional && trap.reachedOrder === undefined)
      .map((trap) => ({ armedAtMs: trap.armedAtMs, error: trap.neverReached(''), reported: trap.reported }));
    // Before any is let go, so that none catches what another releases.
    for (const trap of this.traps) trap.catching = false;
    for (const trap of this.traps.splice(0)) trap.abandon();
    return this.unreached;
  }

  /** Barriers that overlap all hold what they match, but two that were armed alike take one each. */
  private share<T extends HoldBarrier>(barriers: T[], offer: (barrier: T) => boolean): void {
    let takers: string[] | undefined;
    for (const barrier of barriers) {
      const single = !barrier.all && barrier.matcher.match.nth === undefined;
      if (!barrier.catching || (single && takers?.includes(barrier.description))) continue;
      if (this.ask(barrier, () => offer(barrier)) && single) (takers ??= []).push(barrier.description);
    }
  }

  /** A user's predicate runs inside socket events, where an error would take down the worker. */
  ask(trap: Trap, question: () => boolean): boolean {
    try {
      return question();
    } catch (error) {
      trap.catching = false;
      trap.optional = true;
      this.traffic.abort(trap.error([`${trap.description} could not match: ${(error as Error).message}`]));
      return false;
    }
  }
}

function catchesFrames(trap: Trap): trap is FrameBarrier {
  return trap.catching && trap.kind === 'frame';
}

function holdsAny(trap: Trap): trap is HoldBarrier {
  return trap instanceof HoldBarrier && trap.held > 0;
}
