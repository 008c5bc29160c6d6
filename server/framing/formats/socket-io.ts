import { parseJson } from '../../model/content.js';
import type { Fields, Format } from '../../model/format.js';
import { namedByJson } from '../fields.js';
import { endingWith } from '../splitters.js';

/** An Engine.IO type; for a message, a Socket.IO type, a count of attachments, a namespace and an id; then JSON. */
const PACKET = /^(4[0-6]|[0-356])(?:\d+-)?(?:\/[^,]*,)?(\d*)(.*)$/s;
const EVENTS: Record<string, string> = {
  0: 'open',
  1: 'close',
  2: 'ping',
  3: 'pong',
  5: 'upgrade',
  6: 'ping', // The answer that ends a poll with nothing to say.
  40: 'connect',
  41: 'disconnect',
  43: 'ack',
  44: 'connect_error',
  46: 'ack',
};
const SEPARATOR = '\x1e';

export const socketIo: Format = {
  name: 'socket.io',
  applies: ({ socket, url }) => socket && /[?&]EIO=\d/.test(url),
  shape: 'stream',
  read: (bytes) => readPacket(bytes.toString()),
};

/** A client starts with long polls, and stays with them where it cannot open a WebSocket. */
export const socketIoPolling: Format = {
  name: 'socket.io',
  applies: ({ type, url }) => type === 'text/plain' && /[?&]EIO=4/.test(url) && /[?&]transport=polling/.test(url),
  shape: 'body',
  polled: true,
  openEnded: true,
  splitter: () => endingWith(SEPARATOR),
  // `ok` is the answer to what the client has posted.
  read: (bytes) => (String(bytes) === 'ok' ? {} : readPacket(String(bytes).replace(SEPARATOR, ''))),
};

/** `json` is the one argument, or the list of them. `text` stays the packet as it is on the wire. */
export function readPacket(data: string): Fields {
  const [, type, id, rest = ''] = PACKET.exec(data) ?? [];
  if (type === undefined) return namedByJson(data);
  const whole = parseJson(rest);
  const fields = { data, id: id || undefined, event: EVENTS[type], json: whole };
  if (!Array.isArray(whole)) return fields;
  const values: unknown[] = fields.event ? whole : whole.slice(1);
  const event = fields.event ?? String(whole[0]);
  return { ...fields, event, json: values.length > 1 ? values : values[0], payloads: [values[0], values, whole] };
}
