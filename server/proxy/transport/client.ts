import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';

/** One end of a connection that has left HTTP behind. */
export interface End {
  socket: Socket;
  /** What was read past the handshake. */
  head: Buffer;
}

/** One request as its client sent it, and the way back. Each protocol makes one, and the relay knows no more. */
export interface Client {
  readonly method: string;
  /** Path and query. */
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  /** Names and values in turn, as HTTP/1.1 would have them. */
  readonly rawHeaders: string[];
  /** Undefined for a request that has none. It ends only if all of it came. */
  readonly body: Readable | undefined;
  /** Takes the response's body, and closes when the client's side is over. */
  readonly out: Writable;
  /** The whole response was written. */
  readonly finished: boolean;
  readonly http2?: boolean;
  /** Its connection, where no other request shares it. */
  readonly socket?: Socket;
  /** Set where it asks for another protocol. */
  readonly upgrade?: End;
  /** 100 Continue, 103 Early Hints and the like. */
  interim(status: number, message: string, rawHeaders: string[]): void;
  /** Throws if the protocol cannot carry it. */
  head(status: number, message: string | undefined, rawHeaders: string[]): void;
  end(rawTrailers: string[]): void;
  /** Gives it one network error. `resends` says that it would take a plain reset as a reason to ask again. */
  fail(resends: boolean): void;
}
