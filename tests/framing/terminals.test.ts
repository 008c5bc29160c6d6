import { expect, test } from 'vitest';
import { TrafficReader } from '../../fixtures/trace/traffic.js';
import { BRIEFLY, createRig, event, messageOf, NDJSON, SSE } from '../gateway/rig.js';

const typed = (...types: string[]) => types.map((type) => event({ type }));
const named = (...types: string[]) => types.map((type) => event({ type }, type));
const lines = (...values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`);
const update = (state: string, key = 'statusUpdate') => ({ [key]: { status: { state: `TASK_STATE_${state}` } } });
const task = (last: object) => [update('INPUT_REQUIRED', 'task'), update('WORKING'), { artifactUpdate: {} }, last];
const answers = (results: object[]) => results.map((result) => event({ jsonrpc: '2.0', id: 1, result }));

// In each, the frames just before the ending are the ones that could be mistaken for it.
test.each([
  ['OpenAI chat', SSE, [event({ choices: [{ delta: {}, finish_reason: 'stop' }] }), event('[DONE]')]],
  ['OpenAI responses', SSE, named('response.output_text.done', 'response.output_item.done', 'response.completed')],
  ['Anthropic messages', SSE, named('content_block_stop', 'message_delta', 'message_stop')],
  ['the AI SDK', SSE, typed('text-end', 'finish-step', 'finish')],
  ['the AI SDK 4', { 'content-type': 'text/plain', 'x-vercel-ai-data-stream': 'v1' }, ['0:"a"\n', 'e:{}\n', 'd:{}\n']],
  ['AG-UI', SSE, typed('TEXT_MESSAGE_END', 'STEP_FINISHED', 'RUN_FINISHED')],
  ['LangGraph', SSE, [event({ done: true }, 'values'), event({ type: 'end' }, 'updates'), 'event: end\n\n']],
  ['Ollama', NDJSON, lines({ message: { content: 'done' }, done: false }, { done: true })],
  ['named events with a `done`', SSE, [event({ done: true }, 'todo'), event('DONE', 'status'), event('{}', 'done')]],
  ['named events with a `type`', SSE, [event({ type: 'end' }, 'step'), event('[DONE]', 'token'), event('{}', 'end')]],
  ['typed frames with a `done`', SSE, [event({ type: 'todo', done: true }), event({ type: 'done' })]],
  ['typed lines with a `done`', NDJSON, lines({ event: 'todo', done: true }, { type: 'done' })],
  ["Ollama's pull", NDJSON, lines({ status: 'success', step: 1 }, { status: 'success' })],
  ["an app's own `complete`", SSE, [event({ step: 1 }, 'complete'), event('{}', 'done')]],
  [
    'A2A',
    SSE,
    [false, true].map((final) => event({ jsonrpc: '2.0', id: 1, result: { kind: 'status-update', final } })),
  ],
  ['A2A 1.0', SSE, answers(task(update('COMPLETED')))],
  ['A2A 1.0 that asks for input, over REST', SSE, task(update('INPUT_REQUIRED')).map((one) => event(one))],
  ['A2A 1.0 with a message alone', SSE, answers([{ message: { messageId: 'a' } }])],
  ['an MCP call that becomes a task', SSE, answers([{ task: { status: 'working' } }])],
  [
    'Anthropic messages that fail',
    SSE,
    [event({ at: 1 }, 'error'), event({ type: 'error', error: { type: 'overloaded_error' } }, 'error')],
  ],
  ['a stream of raw words', SSE, [event('the'), event('end'), event('DONE')]],
  ['a plain stream', SSE, [event('done'), event('{}', 'done')]],
])('holdTerminal knows the ending of %s', async (_, headers, frames) => {
  const { gateway, stream } = await createRig();
  const barrier = gateway.holdTerminal('/chat');
  const { server } = await stream('/chat', headers);
  server.end(frames.join(''));
  expect(String((await barrier.reached()).bytes)).toBe(frames.at(-1));
});

test('`finish` and the [DONE] after it are one ending, for a barrier and for a search', async () => {
  const { gateway, stream, listeners } = await createRig();
  const reader = new TrafficReader(listeners.session, () => false);
  // The rig's client stands for a page.
  reader.isApps = () => true;
  const barrier = gateway.holdTerminal({ url: '/chat', nth: 2 });
  for (const turn of [1, 2]) {
    const { server } = await stream('/chat');
    server.end(event({ type: 'finish', turn }) + event('[DONE]'));
    await gateway.seen({ text: '[DONE]', nth: turn });
  }
  expect((await barrier.reached()).json).toEqual({ type: 'finish', turn: 2 });
  await barrier.release();
  const endings = reader.events([]).flatMap((one) => (one.type === 'frames' && one.terminal ? [one.at.json] : []));
  expect(endings).toEqual([{ type: 'finish' }, { type: 'finish' }]);
});

test('a stream with no known ending is told to use holdFrame', async () => {
  const { gateway, stream } = await createRig();
  const barrier = gateway.holdTerminal('/chat');
  const { client, server } = await stream('/chat');
  server.end(event('{}', 'goodbye'));
  await client.closed;
  expect(await messageOf(barrier.reached(BRIEFLY))).toContain(
    'No frame so far is an ending by convention. Name it with holdFrame.',
  );
});
