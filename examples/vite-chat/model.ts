// A stand-in for OpenAI's streamed chat completions.
import { createServer } from 'node:http';
import type { ChatCompletionChunk } from 'openai/resources';
import { words } from '../shared/words.js';

function frame(choice: Omit<ChatCompletionChunk.Choice, 'index'>): string {
  const chunk: ChatCompletionChunk = {
    id: 'chatcmpl-1',
    object: 'chat.completion.chunk',
    created: 0,
    model: 'stand-in',
    choices: [{ index: 0, ...choice }],
  };
  return `data: ${JSON.stringify(chunk)}\n\n`;
}

createServer(async (request, response) => {
  if (request.url !== '/v1/chat/completions') return void response.writeHead(404).end();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for await (const content of words('Take the night train, and wake up in Vienna.')) {
    response.write(frame({ delta: { content }, finish_reason: null }));
  }
  response.write(frame({ delta: {}, finish_reason: 'stop' }));
  response.end('data: [DONE]\n\n');
}).listen(Number(process.env.PORT), '127.0.0.1');
