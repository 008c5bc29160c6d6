import type { FormatOverride } from '../framing/formats.js';
import type { Batch } from '../framing/batch.js';
import type { Direction, Frame } from '../model/frame.js';
import { Timeline } from '../model/timeline.js';
import type { Exchange } from '../model/exchange.js';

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

/** The browser's side of the traffic, which the gateway cannot see for itself. */
export interface TabTracker {
  /** Sets the exchange's `tab`: at once, or by the time that the returned promise resolves. */
  claim(exchange: Exchange): Promise<void> | undefined;
  /** Resolves once a running tab that is reading the exchange has all that was sent. */
  received(exchange: Exchange): Promise<void>;
  /** Resolves once each visible tab among their readers has painted. */
  painted(exchanges: Exchange[]): Promise<void>;
}

/** What the running test offers the gateway. */
export interface Host {
  readonly timeline: Timeline;
  /** The bound on every wait. */
  readonly timeoutMs: number;
  readonly tabs?: TabTracker;
  /** What the config says about its streams. */
  readonly formats?: FormatOverride[];
  /** Fails the test at once, from outside its body. */
  abort(error: Error): void;
  step<T>(title: string, body: () => Promise<T>): Promise<T>;
  /** Told of each fault as it is armed. The returned function is called whenever that fault takes effect. */
  arm?(label: string): () => void;
}

export const DEFAULT_TIMEOUT_MS = 5000;

/** The host between tests, when traffic passes and there is no test to fail. */
export function noHost(): Host {
  return { timeline: new Timeline(), timeoutMs: DEFAULT_TIMEOUT_MS, abort: () => {}, step: (_, body) => body() };
}
