// The server behind every contender. It runs in a process of its own.
import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { createSecureServer } from 'node:http2';
import https from 'node:https';
import type { AddressInfo, Server } from 'node:net';
import { certificateFor } from '../../tests/support/certificate.js';

/** The size and shape of a model's token. */
const frame = (n: number): string =>
  `event: token\ndata: {"id":"reply-1","index":${n},"choices":[{"delta":{"content":" word"},"finish_reason":null}]}\n\n`;

async function flood(response: ServerResponse, count: number): Promise<void> {
  for (let n = 0; n < count; n++) if (!response.write(frame(n))) await once(response, 'drain');
  response.end();
}

/** Each frame has the time at which it was sent, on a clock that all processes share. */
function tick(response: ServerResponse, count: number): void {
  const timer = setInterval(() => {
    response.write(`event: token\ndata: ${process.hrtime.bigint()}\n\n`);
    if (--count > 0) return;
    clearInterval(timer);
    response.end();
  }, 1);
}

const answer: RequestListener = (request, response) => {
  const [, kind, count] = request.url!.split('/');
  if (kind === 'small') return void response.setHeader('content-type', 'application/json').end('{"status":"idle"}');
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (kind === 'flood') void flood(response, Number(count));
  else if (kind === 'tick') tick(response, Number(count));
  else response.write(frame(0));
};

const protocol = process.argv[2];
let server: Server = createServer(answer);
if (protocol === 'https') server = https.createServer(await certificateFor('localhost'), answer);
if (protocol === 'h2') server = createSecureServer(await certificateFor('localhost'), answer as never);
server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () =>
  process.send!(`${protocol ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
process.on('disconnect', () => process.exit());
