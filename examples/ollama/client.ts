import { Ollama } from 'ollama/browser';
import { element, onSubmit, setStatus } from '../shared/dom.js';

const ollama = new Ollama({ host: location.origin });
const reply = element('[role=log]');

onSubmit(async (content) => {
  reply.replaceChildren();
  setStatus('Answering…', 'busy');
  const parts = await ollama.chat({ model: 'stand-in', messages: [{ role: 'user', content }], stream: true });
  for await (const { message } of parts) reply.append(message.content);
  setStatus('Done', 'good');
});
