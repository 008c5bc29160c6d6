import type { Exchange } from '../model/exchange.js';
import type { Format, Head } from '../model/format.js';
import { chunks } from './formats/chunks.js';
import { graphqlWs } from './formats/graphql-ws.js';
import { grpcWeb } from './formats/grpc-web.js';
import { html } from './formats/html.js';
import { lines, linesAsJson } from './formats/lines.js';
import { multipart } from './formats/multipart.js';
import { rsc } from './formats/rsc.js';
import { socketIo, socketIoPolling } from './formats/socket-io.js';
import { sse } from './formats/sse.js';
import { websocket } from './formats/websocket.js';

/** A response has the first that applies to it. */
export const FORMATS: Format[] = [
  socketIo,
  graphqlWs,
  websocket,
  sse,
  lines,
  grpcWeb,
  multipart,
  rsc,
  socketIoPolling,
  html,
  linesAsJson,
  chunks,
];

/** A user's change to the format that a response would have. */
export type FormatOverride = (head: Head, format: Format | undefined) => Format | undefined;

/** How a response divides into frames, once its head is known. Undefined for one that has none. */
export function formatOf(exchange: Exchange, overrides: FormatOverride[] = []): Format | undefined {
  const { method, url, status, responseHeaders: headers = {} } = exchange;
  if (method === 'HEAD' || status === 204 || status === 304) return undefined;
  const head = { url, socket: status === 101, type: typeOf(headers['content-type']), headers };
  const found = FORMATS.find((format) => format.applies(head));
  return overrides.reduce((format, override) => override(head, format), found?.tunedTo?.(head) ?? found);
}

export function typeOf(contentType = ''): string {
  return contentType.split(';', 1)[0]!.trim().toLowerCase();
}
