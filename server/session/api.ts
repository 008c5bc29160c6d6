import type { ActionResult, Barrier, BarrierOptions, FailOptions, Failure, StallOptions } from './barriers/types.js';
import type { Entry } from '../model/entry.js';
import type { CutSide } from '../model/exchange.js';
import type { JsonMatch, Match } from '../model/match/match.js';
import type { WaitOptions } from './waits/wait.js';

/** What `first` needs of a Playwright locator. */
export interface Visible {
  filter(options: { visible: boolean }): { count(): Promise<number> };
  toString(): string;
}

export interface PointMatch extends BarrierOptions {
  /** The nth time that the backend comes to it since arming, from 1. */
  nth?: number;
  /** A subset of the payload, or a predicate. */
  json?: JsonMatch;
}

export interface CutOptions {
  /** `client`: the server goes on unaware. `server`: the client hears nothing more. Default `both`. */
  side?: CutSide;
  /** It is no error if nothing is open. */
  optional?: boolean;
}

export interface IdleOptions extends WaitOptions {
  /** Default 250. */
  quietMs?: number;
  /** Traffic that does not count, such as a long poll. */
  ignore?: Match | Match[];
}

/** Stands between the page, the app and its services. Arming is synchronous, and applies to open streams too. */
export interface Gateway {
  /** The address that the page uses. It survives restarts. */
  readonly url: string;
  /** Holds one SSE event, NDJSON line, WebSocket message or chunk. The rest of its stream queues behind it. */
  holdFrame: (match: Match, options?: BarrierOptions) => Barrier;
  /** Holds a stream's closing frame, known by convention: `done`, `[DONE]`, `message_stop`, `finish` and the like. */
  holdTerminal: (match?: Match, options?: BarrierOptions) => Barrier;
  /** Holds a request before the server sees it. */
  holdRequest: (match: Match, options?: BarrierOptions) => Barrier;
  /** Holds a response that the server has already given, before its headers. */
  holdResponse: (match: Match, options?: BarrierOptions) => Barrier;
  /** Holds the backend itself, at `await pausePoint(name)`. */
  holdPoint: (name: string, match?: PointMatch, options?: BarrierOptions) => Barrier;
  /** Silences the matching streams that are open now, both ways. Later connections pass. */
  stall: (match?: Match, options?: StallOptions) => Barrier;
  /** Cuts the matching connections that are open now. Throws if there is none. */
  cut: (match?: Match, options?: CutOptions) => Promise<ActionResult>;
  /** Fails matching requests with a network error, or with a status. The server never sees them. */
  fail: (match: Match, options?: FailOptions) => Failure;
  /** The requests so far, aborted ones included. `text` and `json` are the request's body. */
  requests: (match?: Match) => Entry[];
  /** The frames so far, held ones included. */
  frames: (match?: Match) => Entry[];
  /** Waits, without holding, until the journal has such a request or frame. */
  seen: (match: Match, options?: WaitOptions) => Promise<Entry>;
  /** Returns whichever of these barriers and locators is reached or visible first. The other barriers become optional. */
  first: <T extends (Failure | Visible)[]>(...waits: T) => Promise<T[number]>;
  /** Waits until no unheld request is unanswered and nothing new has moved for `quietMs`. */
  idle: (options?: IdleOptions) => Promise<void>;
}
