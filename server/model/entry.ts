import type { Content } from './content.js';
import type { Exchange } from './exchange.js';
import type { Direction, Frame } from './frame.js';

/** Parsed JSON. It is the app's data, so a spec may read any field of it without a cast. */
// oxlint-disable-next-line typescript/no-explicit-any
export type Json = any;

export interface Message {
  headers: Record<string, string>;
  text: string;
  json?: Json;
}

/** A request, a response or a frame, as the journal has it. */
export interface Entry {
  /** For another host than the app's or a service's, that host. */
  service: string;
  /** As the client addressed it, with its port. */
  host: string;
  method: string;
  /** Path and query. */
  url: string;
  /** The request's headers, with names in lower case. */
  headers: Record<string, string>;
  status?: number;
  /** A frame's name. For SSE it is the event's type: `message` unless it names another. */
  event?: string;
  id?: string;
  /** A WebSocket message's direction. */
  from?: Direction;
  /** A frame's data, a request's body, or the body of a held response. */
  text: string;
  json?: Json;
  /** The same as bytes, for binary data. For a frame, all of it as it is on the wire. */
  readonly bytes: Buffer;
  /** The request that it belongs to. */
  readonly request: Message;
  /** The response, once there is one. A stream's content is in `frames()`. */
  readonly response?: Message;
  /** The response did not reach its end. */
  aborted: boolean;
  atMs: number;
}

export function requestEntry(exchange: Exchange): Entry {
  return entryOf(exchange, exchange.requestBody, exchange.atMs);
}

export function responseEntry(exchange: Exchange, atMs: number): Entry {
  return entryOf(exchange, exchange.responseBody, atMs);
}

export function frameEntry(exchange: Exchange, from: Direction, frame: Frame, atMs: number): Entry {
  const entry = entryOf(exchange, frame, atMs);
  if (frame.event !== undefined) entry.event = frame.event;
  if (frame.id !== undefined) entry.id = frame.id;
  if (exchange.status === 101) entry.from = from;
  return entry;
}

function entryOf(exchange: Exchange, content: Content & { bytes: Buffer }, atMs: number): Entry {
  const { service, method, url, status, aborted } = exchange;
  const host = exchange.origin.replace(/^\w+:\/\//, '');
  const entry = { service, host, method, url, aborted, atMs, ...messageOf(exchange.headers, undefined) } as Entry;
  if (status !== undefined) entry.status = status;
  addContent(entry, content);
  const { headers, requestBody, responseHeaders, responseBody } = exchange;
  // Not enumerable: comparing or printing an entry should not decode three bodies.
  return Object.defineProperties(entry, {
    bytes: { get: () => content.bytes },
    request: { get: () => messageOf(headers, requestBody) },
    response: { get: () => responseHeaders && messageOf(responseHeaders, responseBody) },
  });
}

function messageOf(headers: Exchange['headers'], content: Content | undefined): Message {
  const flat: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(headers))
    flat[name] = Array.isArray(value) ? value.join('\n') : value;
  const message = { headers: flat, text: '' };
  if (content) addContent(message, content);
  return message;
}

function addContent(target: { text: string; json?: Json }, content: Content): void {
  try {
    target.text = content.text;
    const json = content.json;
    if (json !== undefined) target.json = json;
  } catch (error) {
    // A body past a limit leaves the rest of its entry usable, and says so to whoever reads it.
    const refuse = (): never => {
      throw error;
    };
    Object.defineProperties(target, { text: { get: refuse, enumerable: false }, json: { get: refuse } });
  }
}
