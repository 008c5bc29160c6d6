import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { pausePoint } from 'holdframe/point';
import type { ModelEvent, Prompt, ToolCall } from '../shared/model.js';
import type { Activity, Part } from '../shared/protocol.js';
import { framesOf } from '../shared/sse.js';

const MODEL_URL = process.env.MODEL_URL ?? 'http://127.0.0.1:4001';
const RETRY_MS = 200;
const MAX_TRIES = 50;

/** The parts of a reply. A broken connection is made again, and the model goes on from where it was. */
export async function* generate({ text, from }: Prompt, signal: AbortSignal): AsyncGenerator<Part> {
  const run = randomUUID();
  for (let tries = 1; tries <= MAX_TRIES; tries++) {
    try {
      for await (const event of framesOf<ModelEvent>(await post('/v1/generate', { text, from }, signal))) {
        if (event.type === 'done') return;
        signal.throwIfAborted();
        yield event.type === 'tool' ? await callTool(event, `${run}/${from}`) : event;
        from++;
      }
    } catch (error) {
      if (!signal.aborted) console.error(`The model call failed: ${String(error)}`);
    }
    if (signal.aborted) return;
    await sleep(RETRY_MS);
  }
  yield { type: 'activity', title: 'The model did not answer', detail: `Tried ${MAX_TRIES} times`, warning: true };
}

/** A tool acts on the world, so once called it runs to its end, whatever becomes of the turn. */
async function callTool({ name, input }: ToolCall, key: string): Promise<Part> {
  const response = await post(`/v1/tools/${name}`, { input, key });
  if (!response.ok) throw new Error(`The tool ${name} answered ${response.status}.`);
  const activity = (await response.json()) as Activity;
  await pausePoint('tool-result', { name, input });
  return { type: 'activity', ...activity };
}

/** Whether the provider has archived the chat. */
export async function archive(chatId: string): Promise<boolean> {
  const response = await post(`/v1/conversations/${chatId}/archive`, {}).catch(() => undefined);
  return response?.ok ?? false;
}

function post(path: string, body: object, signal?: AbortSignal): Promise<Response> {
  const headers = { 'content-type': 'application/json' };
  return fetch(MODEL_URL + path, { method: 'POST', headers, body: JSON.stringify(body), signal });
}
