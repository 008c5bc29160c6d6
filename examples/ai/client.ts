import { AbstractChat, DefaultChatTransport, type ChatState, type UIMessage, type UIMessageChunk } from 'ai';
import { element, onSubmit, setStatus } from '../shared/dom.js';

/** How many of this reply's chunks have arrived. A resumed stream starts from there. */
let cursor = 0;
let finished = false;
let disconnected = false;

class CursorTransport extends DefaultChatTransport<UIMessage> {
  protected override processResponseStream(body: ReadableStream<Uint8Array>): ReadableStream<UIMessageChunk> {
    const counter = new TransformStream<UIMessageChunk, UIMessageChunk>({
      transform(chunk, controller) {
        cursor++;
        finished ||= chunk.type === 'finish';
        controller.enqueue(chunk);
      },
    });
    return super.processResponseStream(body).pipeThrough(counter);
  }
}

function render(): void {
  const last = state.messages.at(-1);
  const parts = last?.role === 'assistant' ? last.parts : [];
  element('[role=log]').textContent = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

// What the SDK's React, Vue and Svelte bindings provide, without a framework.
const state: ChatState<UIMessage> = {
  status: 'ready',
  error: undefined,
  messages: [],
  snapshot: (thing) => structuredClone(thing),
  popMessage: () => void state.messages.pop(),
  pushMessage: (message) => state.replaceMessage(state.messages.length, message),
  replaceMessage(index, message) {
    state.messages[index] = message;
    render();
  },
};

class Chat extends AbstractChat<UIMessage> {}

const chat = new Chat({
  state,
  transport: new CursorTransport({
    prepareReconnectToStreamRequest: ({ id }) => ({ api: `/api/chat/${id}/stream?cursor=${cursor}` }),
  }),
  onFinish: ({ isDisconnect }) => (disconnected = isDisconnect),
});

onSubmit(async (text) => {
  [cursor, finished] = [0, false];
  setStatus('Answering…', 'busy');
  await chat.sendMessage({ text });
  if (disconnected) await chat.resumeStream();
  if (chat.error) throw chat.error;
  // The server has no reply to resume if it never got the question, or has restarted.
  if (!finished) throw new Error('The reply was lost. Ask again.');
  setStatus('Done', 'good');
});
