import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import type { End } from '../transport/client.js';

/** A request for a real server. Its body is written to the stream that the call returns. */
export interface Outgoing {
  method: string;
  /** Path and query. */
  url: string;
  rawHeaders: string[];
  hasBody: boolean;
  /** It asks for another protocol. */
  upgrades: boolean;
  http2?: boolean;
}

/** A real server's response. It emits `aborted` if the server dies before the end. */
export type Received = Readable &
  Pick<IncomingMessage, 'statusCode' | 'statusMessage' | 'headers' | 'rawHeaders' | 'rawTrailers' | 'complete'>;

/**
 * - `stale`: the connection came from the pool, and may have been dead before the call.
 * - `refused`: an HTTP/2 server says that it has done nothing with the request.
 */
export type Loss = 'stale' | 'refused';

export interface CallListener {
  interim(status: number, message: string, rawHeaders: string[]): void;
  response(response: Received): void;
  /** The server has agreed to another protocol. */
  upgraded(response: Received, server: End): void;
  lost(error: Error, how?: Loss): void;
}
