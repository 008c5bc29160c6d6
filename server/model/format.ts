import type { IncomingHttpHeaders } from 'node:http';
import type { Content } from './content.js';

/** What a format is chosen by. */
export interface Head {
  /** Path and query. */
  url: string;
  /** It is a WebSocket's handshake. */
  socket: boolean;
  /** The content type in lower case, without its parameters. */
  type: string;
  /** The response's. */
  headers: IncomingHttpHeaders;
}

/** Finds where frames end, however the bytes are chunked. A new one starts at the start of a frame. */
export interface Splitter {
  /** The offsets in `chunk` just past each frame that it completes. */
  ends(chunk: Buffer): number[];
  /** A quicker way to the last of those, or 0. It is called in the place of `ends`. */
  lastEnd?(chunk: Buffer): number;
}

/** What one frame says. With neither `data` nor `event`, it is filler that the page's code never sees. */
export interface Fields {
  data?: string;
  event?: string;
  id?: string;
  /** Default: `data`, parsed. */
  json?: unknown;
  /** What else the `json` of a match may describe, such as the payload without its envelope. */
  payloads?: unknown[];
}

export interface FrameContent extends Content {
  readonly event: string | undefined;
  readonly id: string | undefined;
}

/** One way in which a stream divides into frames. */
export interface Format {
  readonly name: string;
  applies(head: Head): boolean;
  /** Itself for one response, where the head says how to read it. */
  tunedTo?(head: Head): Format;
  /**
   * - `stream`: it may never end, so only its frames are kept.
   * - `body`: it has frames, and is kept whole too.
   * - `guess`: like `body`, but one that arrives at once has frames only for a barrier that wants them.
   * - `unproven`: like `guess`, once its first line has turned out to be JSON by itself.
   */
  readonly shape: 'stream' | 'body' | 'guess' | 'unproven';
  /** Without one, a frame is what its sender wrote at once. */
  splitter?(): Splitter;
  /** `first` is set for the start of a stream, where a byte order mark is no content. */
  read(bytes: Buffer, first: boolean): Fields;
  /** The clean end of the body also ends a frame. */
  readonly openEnded?: boolean;
  /** A frame's fields stand in its bytes as they are, so bytes that lack them need no parsing. */
  readonly literal?: boolean;
  /** Each response is one poll of a longer conversation, and no stream itself. */
  readonly polled?: boolean;
  /** Whether this is the closing frame. Undefined leaves it to the names that all formats share. */
  isLast?(frame: FrameContent): boolean | undefined;
  /** Heartbeats other than those that all formats share. */
  isHeartbeat?(frame: FrameContent): boolean;
}
