import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Batch } from '../../server/framing/batch.js';
import { FORMATS } from '../../server/framing/formats.js';
import type { Head } from '../../server/model/format.js';

const envelope = (flags: number, text: string) => {
  const head = Buffer.of(flags, 0, 0, 0, 0);
  head.writeUInt32BE(Buffer.byteLength(text), 1);
  return Buffer.concat([head, Buffer.from(text)]);
};
const oneLine = (text: string) => JSON.stringify(text);

// Each writes a frame whose data is `oneLine(text)`, or the text itself where the format can carry any.
const WRITERS: [type: string, write: (text: string) => [bytes: string | Buffer, data: string], url?: string][] = [
  ['text/event-stream', (text) => [`data: ${oneLine(text)}\n\n`, oneLine(text)]],
  ['application/x-ndjson', (text) => [`${oneLine(text)}\r\n`, oneLine(text)]],
  ['application/grpc-web+json', (text) => [envelope(0, text), text]],
  ['application/grpc-web-text', (text) => [envelope(0, text).toString('base64'), text]],
  ['multipart/mixed', (text) => [`\r\nA: b\r\n\r\n${oneLine(text)}\r\n---`, oneLine(text)]],
  ['text/x-component', (text) => [`1f:T${Buffer.byteLength(text).toString(16)},${text}`, text]],
  ['text/x-component', (text) => [`2:${oneLine(text)}\n`, oneLine(text)]],
  ['text/plain', (text) => [`42["a",${oneLine(text)}]\x1e`, `42["a",${oneLine(text)}]`], '/?EIO=4&transport=polling'],
];

const texts = fc.array(fc.string({ unit: fc.constantFrom(...'a\n\r-:,0Té\x1e'.split('')) }), { minLength: 1 });

test.each(WRITERS)('frames of %s are found and read however they are chunked', (type, write, url = '/') => {
  const head: Head = { type, url, socket: false, headers: { 'content-type': type } };
  const found = FORMATS.find((format) => format.applies(head))!;
  const format = found.tunedTo?.(head) ?? found;
  const property = fc.property(texts, fc.infiniteStream(fc.integer({ min: 1, max: 24 })), (contents, sizes) => {
    const frames = contents.map(write);
    const body = Buffer.concat(frames.map(([bytes]) => Buffer.from(bytes)));
    const splitter = format.splitter!();
    const ends: number[] = [];
    for (let at = 0, size; at < body.length; at += size) {
      size = sizes.next().value;
      const chunk = body.subarray(at, at + size);
      const end = splitter.lastEnd?.(chunk) ?? splitter.ends(chunk).at(-1);
      if (end) ends.push(at + end);
    }
    const batches = ends.map(
      (end, index) => new Batch(undefined!, 'server', format, body.subarray(ends[index - 1], end), 0),
    );
    const read = batches.flatMap((batch) => batch.frames().map(({ text }) => text));
    expect(read).toEqual(frames.map(([, data]) => data));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
