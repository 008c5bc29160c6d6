import { gunzipSync } from 'node:zlib';
import type { Fields, Format } from '../../model/format.js';
import { LIMITS } from '../../model/limits.js';
import { measuredBy } from '../splitters.js';

// An envelope is one byte of flags, four of length, and then the message.
const HEAD = 5;
const FLAGS = { compressed: 0x01, connectEnd: 0x02, trailers: 0x80 };

/** gRPC-Web, and the streaming calls of Connect, which has the same envelopes. */
export const grpcWeb: Format = {
  name: 'grpc-web',
  applies: ({ type }) => /^application\/(grpc-web|connect\+)/.test(type),
  tunedTo: ({ type }) => (type.startsWith('application/grpc-web-text') ? inBase64 : grpcWeb),
  shape: 'body',
  splitter: () => measuredBy(lengthOf),
  read: readEnvelope,
  isLast: ({ event }) => event !== 'message',
};

/** Each envelope is encoded, and padded, by itself. */
const inBase64: Format = {
  ...grpcWeb,
  splitter: () =>
    measuredBy((start) => (start.length < 8 ? undefined : 4 * Math.ceil((lengthOf(decode(start, 8)) ?? HEAD) / 3))),
  read: (bytes) => readEnvelope(decode(bytes)),
};

function decode(bytes: Buffer, end?: number): Buffer {
  return Buffer.from(bytes.toString('latin1', 0, end), 'base64');
}

function lengthOf(start: Buffer): number | undefined {
  return start.length < HEAD ? undefined : HEAD + start.readUInt32BE(1);
}

function readEnvelope(bytes: Buffer): Fields {
  const flags = bytes[0] ?? 0;
  const message = bytes.subarray(HEAD);
  const data = (flags & FLAGS.compressed ? inflate(message) : message).toString();
  if (!(flags & FLAGS.trailers)) return { data, event: flags & FLAGS.connectEnd ? 'end' : 'message' };
  const trailers = [...data.matchAll(/^([^:\r\n]+):[ \t]*(.*)$/gm)].map(([, name, value]) => [
    name!.toLowerCase(),
    value,
  ]);
  return { data, event: 'trailers', json: Object.fromEntries(trailers) };
}

/** A message in another encoding than gzip is still a frame, though its content matches nothing. */
function inflate(message: Buffer): Buffer {
  try {
    return gunzipSync(message, { maxOutputLength: LIMITS.inflatedBytes });
  } catch {
    return message;
  }
}
