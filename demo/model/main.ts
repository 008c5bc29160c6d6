// Stands in for a model provider: it streams scripted replies, hosts the tools, and archives conversations.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Prompt } from '../shared/model.js';
import { frameOf } from '../shared/sse.js';
import { scriptFor } from './script.js';
import { runTool } from './tools.js';

async function generate({ text, from }: Prompt, response: ServerResponse): Promise<void> {
  const { events, paceMs } = scriptFor(text);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events.slice(from)) {
    await sleep(paceMs);
    if (response.destroyed) return;
    response.write(frameOf(event));
  }
  response.end();
}

async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { url = '' } = request;
  const tool = /^\/v1\/tools\/(\w+)$/.exec(url)?.[1];
  if (url === '/v1/generate') {
    await generate((await json(request)) as Prompt, response);
  } else if (tool) {
    const { input, key } = (await json(request)) as { input: string; key: string };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(runTool(tool, input, key)));
  } else {
    response.writeHead(/^\/v1\/conversations\/[\w-]+\/archive$/.test(url) ? 204 : 404).end();
  }
}

const port = Number(process.env.PORT ?? 4001);
createServer((request, response) => {
  route(request, response).catch((error: unknown) => response.writeHead(400).end(String(error)));
}).listen(port, '127.0.0.1', () => console.log(`The model is listening on http://127.0.0.1:${port}`));
