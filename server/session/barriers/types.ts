import type { Entry } from '../../model/entry.js';
import type { Answer } from '../../model/exchange.js';
import type { WaitOptions } from '../waits/wait.js';

export interface BarrierOptions {
  /** Catches every match until released, not only the first. */
  all?: boolean;
  /** The test may end without reaching it: for traffic that only one revision sends. */
  optional?: boolean;
}

export interface StallOptions extends BarrierOptions {
  /** Stops reading too, as a slow client does, so that the server's own buffers fill. */
  backpressure?: boolean;
}

export interface FailOptions {
  /** Answers with this status instead of a network error. */
  status?: number;
  /** How many requests to fail. Default: all, until disarmed. */
  times?: number;
  optional?: boolean;
}

export interface ActionResult {
  /** False where nobody was left to receive it, or it still waits behind another barrier. */
  delivered: boolean;
}

/** A byte offset, or a function that finds one in the raw bytes. */
export type SplitAt = number | ((bytes: Buffer) => number);

/** What `gateway.fail` returns. */
export interface Failure {
  /** Waits until it has failed a request, and returns that request. */
  reached(options?: WaitOptions): Promise<Entry>;
  /** Stops failing requests, and excuses it from being reached. */
  disarm(): Promise<ActionResult>;
}

/**
 * Holds traffic until an action says what becomes of it. Every action but `disarm` awaits `reached()` first, and
 * resolves once a running tab has the bytes and has painted.
 */
export interface Barrier {
  /** How many matches it holds now. */
  readonly held: number;
  /** How many more frames wait behind those. */
  readonly queued: number;
  /** Waits until it holds something, and returns that. */
  reached(options?: WaitOptions): Promise<Entry>;
  /** Delivers all that it holds and all that waits behind: in one burst, or `gapMs` apart. */
  release(options?: { gapMs?: number }): Promise<ActionResult>;
  /** Delivers `n` frames and holds the next. With `all`, delivers `n` matches. */
  step(n?: number): Promise<ActionResult>;
  /** Delivers a frame, or the body of a request or a response, up to a byte offset, and holds the rest. */
  split(at: SplitAt): Promise<ActionResult>;
  /** Discards the held frame and delivers the rest. */
  drop(): Promise<ActionResult>;
  /** Ends the stream cleanly without the held frames. */
  end(): Promise<ActionResult>;
  /** The client sees one network error. A request never reaches the server; for a response, the server has acted. */
  cut(): Promise<ActionResult>;
  /** Answers a held request or response in the server's place. */
  respond(answer: Answer): Promise<ActionResult>;
  /** Stops catching, lets go of anything held, and excuses it from being reached. */
  disarm(): Promise<ActionResult>;
}
