import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { readStreamFormats, type StreamFormat } from '../../server/framing/user-formats.js';
import { createGateway } from '../../server/session/gateway.js';
import type { Limits } from '../../server/model/limits.js';
import { Listeners } from '../../server/proxy/listeners.js';
import { Timeline } from '../../server/model/timeline.js';

export const SSE = { 'content-type': 'text/event-stream' };
export const NDJSON = { 'content-type': 'application/x-ndjson' };

export interface RigOptions {
  /** Without one, the test answers each request itself, through `next()`. */
  handler?: http.RequestListener;
  server?: import('node:net').Server;
  limits?: Partial<Limits>;
  host?: string;
  timeoutMs?: number;
  streamFormats?: StreamFormat[];
}

/** A real server behind a real gateway, with no browser. */
export async function createRig({
  handler,
  server: given,
  limits,
  host = '127.0.0.1',
  timeoutMs = 60_000,
  streamFormats = [],
}: RigOptions = {}) {
  const calls: { request: http.IncomingMessage; response: http.ServerResponse }[] = [];
  const events = new EventEmitter();
  const server =
    given ??
    http.createServer((request, response) => {
      calls.push({ request, response });
      events.emit('call');
      handler?.(request, response);
    });
  await once(server.listen(0, host), 'listening');
  const direct = `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;

  const listeners = new Listeners(limits);
  const url = await listeners.open('app');
  listeners.forward('app', { url: direct, deployment: false });
  const timeline = new Timeline();
  const aborts: Error[] = [];
  const abort = (error: Error) => {
    aborts.push(error);
    events.emit('abort', error);
  };
  const formats = readStreamFormats(streamFormats, abort);
  listeners.session.begin({ formats, timeline, timeoutMs, abort, step: (_, body) => body() });
  onTestFinished(async () => {
    await listeners.close();
    (server as Partial<http.Server>).closeAllConnections?.();
    server.close();
  });

  let taken = 0;
  const next = async () => {
    while (calls.length <= taken) await once(events, 'call');
    return calls[taken++]!;
  };
  return {
    gateway: createGateway(listeners.session, url),
    listeners,
    server,
    url,
    direct,
    timeline,
    aborts,
    calls,
    next,
    aborted: async () => aborts[0] ?? ((await once(events, 'abort'))[0] as Error),
    /** The messages that would fail the test at its end. */
    unreached: () => listeners.session.barriers.finish().map(({ error }) => error.message),
    /** Resolves after a whole round trip, by which time what the gateway wrote before has arrived. */
    roundTrip: async () => {
      const client = new Client(`${url}/round-trip`);
      (await next()).response.end();
      await client.closed;
    },
    /** Opens a stream, and returns both of its ends. */
    stream: async (path = '/events', headers: http.OutgoingHttpHeaders = SSE) => {
      const client = new Client(url + path);
      const { response } = await next();
      response.writeHead(200, headers).flushHeaders();
      await client.head;
      return { client, server: response };
    },
  };
}

/** An HTTP client that shows what it has so far. */
export class Client {
  readonly request: http.ClientRequest;
  readonly head: Promise<http.IncomingMessage | undefined>;
  readonly closed: Promise<'end' | 'error'>;
  response?: http.IncomingMessage;
  private readonly chunks: Buffer[] = [];
  private readonly events = new EventEmitter();
  size = 0;

  constructor(url: string, { body, ...options }: http.RequestOptions & { body?: string | Buffer } = {}) {
    this.request = http.request(url, { agent: false, ...options }).end(body);
    this.head = new Promise((resolve) => this.request.on('response', resolve).on('error', () => resolve(undefined)));
    this.closed = new Promise((resolve) => {
      this.request.on('error', () => this.response ?? resolve('error'));
      this.request.on('response', (response) => {
        this.response = response;
        response.on('data', (chunk: Buffer) => {
          this.chunks.push(chunk);
          this.size += chunk.length;
          this.events.emit('data');
        });
        response.on('end', () => resolve('end')).on('error', () => resolve('error'));
      });
    });
  }

  get bytes() {
    return Buffer.concat(this.chunks);
  }

  get text() {
    return this.bytes.toString();
  }

  /** Waits until it has at least as many bytes as `text`, and returns all that it has. */
  async upTo(text: string | Buffer) {
    while (this.size < Buffer.byteLength(text)) await once(this.events, 'data');
    return this.text;
  }

  async result() {
    return { how: await this.closed, text: this.text };
  }
}

export const event = (data: unknown, name?: string) =>
  `${name ? `event: ${name}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;

export const events = (...data: string[]) => data.map((one) => event(one)).join('');

/** Makes a wait run out at once. */
export const BRIEFLY = { timeoutMs: 1 };

export const messageOf = (work: Promise<unknown>) =>
  work.then(
    () => 'no error',
    (error: Error) => error.message,
  );
