import type { Fields, Format, FrameContent } from '../../model/format.js';
import { keysOf, textOf } from '../fields.js';

const LF = 10;
const CR = 13;
const BLANK_LINE = Buffer.from([LF, LF]);
const TASK_OVER = /^TASK_STATE_(COMPLETED|FAILED|CANCELL?ED|REJECTED)$/;
const TASK_WAITS = /^TASK_STATE_(INPUT|AUTH)_REQUIRED$/;

export const sse: Format = {
  name: 'sse',
  applies: ({ type }) => type === 'text/event-stream',
  shape: 'stream',
  literal: true,
  splitter: () => new SseSplitter(),
  read: (bytes, first) => parseEvent(textOf(bytes, first)),
  isLast: (frame) =>
    completesOperation(frame) || failsMessage(frame) || (endsTask(frame) ?? answersCall(frame)) || undefined,
};

/** graphql-sse: `complete`, with no data or with the operation's id alone. */
function completesOperation({ event, text, json }: FrameContent): boolean {
  return event === 'complete' && (text === '' || Object.keys(keysOf(json)).join() === 'id');
}

/** Anthropic's `error` takes the place of `message_stop`. OpenAI's is numbered, and `response.failed` follows it. */
function failsMessage({ event, json }: FrameContent): boolean {
  if (event !== 'error') return false;
  const { type, error, sequence_number: number } = keysOf(json);
  return type === 'error' && typeof keysOf(error).type === 'string' && number === undefined;
}

/** A2A sends many answers to one call. Up to 0.3 each has a `kind`, and from 1.0 a key that names it. Undefined for others. */
function endsTask({ json }: FrameContent): boolean | undefined {
  const { jsonrpc, result } = keysOf(json);
  const { kind, final, task, statusUpdate, artifactUpdate } = keysOf(jsonrpc ? result : json);
  if (jsonrpc && kind !== undefined) return final === true || kind === 'message';
  if (artifactUpdate) return false;
  const { state } = keysOf(keysOf(statusUpdate ?? task).status);
  if (typeof state !== 'string') return undefined;
  // A task that opens a stream may still be in the state in which it asked for this input.
  return TASK_OVER.test(state) || (statusUpdate !== undefined && TASK_WAITS.test(state));
}

/** MCP: the JSON-RPC answer, after any notifications. */
function answersCall({ event, json }: FrameContent): boolean {
  const { jsonrpc, result, error } = keysOf(json);
  return event === 'message' && jsonrpc === '2.0' && (result !== undefined || error !== undefined);
}

/** Finds where events end, across any chunking. Lines end in CR, LF or CRLF, and an empty line ends an event. */
class SseSplitter {
  private lineEmpty = true;
  private afterCr = false;
  private blockEmpty = true;

  /** The last of `ends`, or 0. Where lines end in LF alone, it is found without a look at every byte. */
  lastEnd(chunk: Buffer): number {
    const pair = this.afterCr || chunk.includes(CR) ? -1 : chunk.lastIndexOf(BLANK_LINE);
    if (pair < 0) return this.ends(chunk).at(-1) ?? 0;
    this.lineEmpty = chunk.at(-1) === LF;
    return pair + BLANK_LINE.length;
  }

  /** The offsets in `chunk` just past each event that it completes. */
  ends(chunk: Buffer): number[] {
    const ends: number[] = [];
    let { lineEmpty, afterCr, blockEmpty } = this;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (byte > CR || (byte !== LF && byte !== CR)) {
        lineEmpty = afterCr = blockEmpty = false;
      } else if (byte === LF && afterCr) {
        afterCr = false;
        // Chromium dispatches at the CR without waiting, so the LF that completes a CRLF may come on its own.
        if (blockEmpty) ends[Math.max(ends.length - 1, 0)] = at + 1;
      } else {
        afterCr = byte === CR;
        if (lineEmpty) ends.push(at + 1);
        blockEmpty = lineEmpty;
        lineEmpty = true;
      }
    }
    this.lineEmpty = lineEmpty;
    this.afterCr = afterCr;
    this.blockEmpty = blockEmpty;
    return ends;
  }
}

/** Reads one block as the WHATWG standard does. */
function parseEvent(block: string): Fields {
  const fields: Fields = { data: undefined, event: undefined, id: undefined };
  const text = block.includes('\r') ? block.replace(/\r\n?/g, '\n') : block;
  for (let start = 0, end = text.indexOf('\n'); end >= 0; start = end + 1, end = text.indexOf('\n', start)) {
    if (end === start) continue;
    const line = text.slice(start, end);
    const colon = line.indexOf(':');
    const name = colon < 0 ? line : line.slice(0, colon);
    const value = colon < 0 ? '' : line.slice(line[colon + 1] === ' ' ? colon + 2 : colon + 1);
    if (name === 'data') fields.data = fields.data === undefined ? value : `${fields.data}\n${value}`;
    else if (name === 'event') fields.event = value || undefined;
    else if (name === 'id' && !value.includes('\0')) fields.id = value;
  }
  if (fields.data !== undefined) fields.event ??= 'message';
  return fields;
}
