import http from 'node:http';
import net from 'node:net';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import OpenAI from 'openai';
import { OpenAIRealtimeWS } from 'openai/realtime/ws';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { createRig } from '../gateway/rig.js';

test('an MCP call ends with its answer, after its notifications', async () => {
  const server = new McpServer({ name: 'notes', version: '1' });
  server.registerTool('read', {}, async ({ _meta, sendNotification }) => {
    const params = { progressToken: _meta!.progressToken!, progress: 1 };
    await sendNotification({ method: 'notifications/progress', params });
    return { content: [{ type: 'text', text: 'Three notes' }] };
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'one' });
  await server.connect(transport);
  const { gateway, url } = await createRig({ handler: (...call) => void transport.handleRequest(...call) });
  const client = new Client({ name: 'page', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());

  const last = gateway.holdTerminal({ request: { json: { method: 'tools/call' } } });
  let answer: Promise<unknown>;
  await new Promise((onprogress) => (answer = client.callTool({ name: 'read' }, undefined, { onprogress })));
  const { result } = (await last.reached()).json;
  await last.release();
  expect(await answer!).toEqual(result);
});

test('a Realtime response ends with `response.done`, and not with the `done` of its parts', async () => {
  const types = ['response.created', 'response.output_text.done', 'response.output_item.done', 'response.done'];
  const server = http.createServer();
  new WebSocketServer({ server }).on('connection', (socket) => {
    for (const type of types) socket.send(JSON.stringify({ type }));
  });
  const { gateway, url } = await createRig({ server });
  const last = gateway.holdTerminal('/realtime');
  // The client insists on wss, which has no bearing on its messages.
  const options = { createConnection: () => net.connect(Number(new URL(url).port), '127.0.0.1') };
  const client = new OpenAIRealtimeWS({ model: 'any', options }, new OpenAI({ apiKey: 'none', baseURL: url }));
  onTestFinished(() => client.socket.terminate());
  const done = client.emitted('response.done');
  await client.emitted('response.output_item.done');
  expect((await last.reached()).event).toBe('response.done');
  await last.release();
  await done;
});
