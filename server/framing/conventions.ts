// The names and heartbeats that streams of every format share.
import type { FrameContent } from '../model/format.js';
import type { Frame } from '../model/frame.js';
import { keysOf, nameIn } from './fields.js';

/** Exact names only: `finish-step`, `content_block_stop` and `response.output_text.done` come just before an ending. */
const ENDINGS = new Set([
  'done',
  'end', // LangGraph
  '[done]', // OpenAI chat
  'message_stop', // Anthropic
  'response.completed', // OpenAI responses
  'response.incomplete',
  'response.failed',
  'response.done', // OpenAI Realtime
  'finish', // AI SDK
  'run_finished', // AG-UI
  'run_error',
]);

/** In a stream of raw tokens a lower-case `done` or `end` is just a word. */
export const BARE_ENDING = /^(DONE|END|\[END\])$/;

/** Every ending of a `literal` format has one of these in its bytes. */
export const ENDING_HINT = /done|end|message_stop|response\.|finish|run_|complete|jsonrpc|error|task_state/i;

const HEARTBEATS = /^(ping|pong|hb|ka|heart[-_]?beat|keep[-_]?alive)$/i;

/** What a frame calls itself: its event, or else the `type` or `event` in its JSON. */
export function nameOf(frame: FrameContent): string | undefined {
  if (frame.event !== undefined && frame.event !== 'message') return frame.event;
  return nameIn(frame.json) ?? (frame.text.trim() === '[DONE]' ? '[DONE]' : undefined);
}

/** A frame that has a name is judged by that alone: the data of a `todo` event may well have a `done`. */
export function isTerminal(frame: Frame): boolean {
  const own = frame.format.isLast?.(frame);
  if (own !== undefined) return own;
  const name = nameOf(frame) ?? 'message';
  if (name !== 'message') return ENDINGS.has(name.toLowerCase());
  return keysOf(frame.json).done === true || BARE_ENDING.test(frame.text);
}

/** After another ending it is a part of that one: the AI SDK's `[DONE]`, or the last boundary of a multipart body. */
export function isAfterword(frame: Frame): boolean {
  return ['[DONE]', '--'].includes(frame.text.trim());
}

/** It shows that the connection lives, and nothing else. */
export function isHeartbeat(frame: Frame): boolean {
  if (frame.filler || frame.format.isHeartbeat?.(frame)) return true;
  const name = nameOf(frame);
  if (name !== undefined) return HEARTBEATS.test(name);
  const text = frame.text.trim();
  const keys = Object.keys(keysOf(frame.json));
  return text === '' || text === '{}' || HEARTBEATS.test(keys.length === 1 ? keys[0]! : text);
}
