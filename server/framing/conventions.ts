import type { Frame } from './frame.js';

/** Exact names only: `finish-step`, `content_block_stop` and `response.output_text.done` come just before an ending. */
const ENDINGS = new Set([
  'done',
  'end', // LangGraph
  'message_stop', // Anthropic
  'response.completed', // OpenAI responses
  'response.incomplete',
  'response.failed',
  'finish', // AI SDK
  'run_finished', // AG-UI
  'run_error',
]);

const BARE_ENDING = /^(DONE|END|\[END\])$/;

/** Every ending has one of these in its bytes. */
export const ENDING_HINT = /done|end|message_stop|response\.|finish|run_|success|d:\{/i;

/** The data of these LangGraph events is the user's own state, which may well have a `done`. */
const STATE_EVENTS = /^(values|updates|messages|custom|debug|events|tasks|checkpoints)($|[|/])/;

const HEARTBEATS = /^(ping|pong|hb|ka|heart[-_]?beat|keep[-_]?alive)$/i;

/** What a frame calls itself: its SSE event, its JSON's `type` or `event`, or its Socket.IO event. */
export function nameOf(frame: Frame): string | undefined {
  return frame.event !== undefined && frame.event !== 'message' ? frame.event : nameInData(frame);
}

function nameInData(frame: Frame): string | undefined {
  const { type, event } = fieldsOf(frame);
  if (typeof type === 'string') return type;
  if (typeof event === 'string') return event;
  if (frame.text.trim() === '[DONE]') return '[DONE]';
  return frame.format === 'websocket' ? /^42(?:\/[^,]*,)?\d*\["([^"]{1,60})"/.exec(frame.text)?.[1] : undefined;
}

function fieldsOf(frame: Frame): Record<string, unknown> {
  return typeof frame.json === 'object' && frame.json !== null ? (frame.json as Record<string, unknown>) : {};
}

export function isTerminal(frame: Frame): boolean {
  const event = frame.event ?? '';
  if (ENDINGS.has(event.toLowerCase())) return true;
  if (STATE_EVENTS.test(event)) return false;
  const name = nameInData(frame) ?? '';
  const fields = fieldsOf(frame);
  if (name === '[DONE]' || ENDINGS.has(name.toLowerCase()) || fields.done === true) return true;
  // In a stream of raw tokens a lower-case `done` or `end` is just a word.
  if (frame.format === 'websocket' ? BARE_ENDING.test(frame.text.toUpperCase()) : BARE_ENDING.test(frame.text))
    return true;
  if (frame.format !== 'lines') return false;
  // Ollama's pull, push and create; the AI SDK's older data stream.
  return (fields.status === 'success' && Object.keys(fields).length === 1) || frame.text.startsWith('d:{');
}

/** It shows that the connection lives, and nothing else. */
export function isHeartbeat(frame: Frame): boolean {
  if (frame.filler) return true;
  const name = nameOf(frame);
  if (name !== undefined) return HEARTBEATS.test(name);
  const text = frame.text.trim();
  if (text === '' || text === '{}' || HEARTBEATS.test(text)) return true;
  const keys = Object.keys(fieldsOf(frame));
  if (keys.length === 1 && HEARTBEATS.test(keys[0]!)) return true;
  // Engine.IO's ping and pong.
  return frame.format === 'websocket' && (text === '2' || text === '3');
}
