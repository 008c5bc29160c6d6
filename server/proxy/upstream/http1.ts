import http from 'node:http';
import type { Socket } from 'node:net';
import { MAX_HEADER_BYTES } from '../headers.js';
import type { CallListener, Outgoing } from './call.js';

/** Shorter than any server's keep-alive, so that a request never meets a socket just as the server closes it. */
const POOL_IDLE_MS = 1000;

/** The HTTP/1.1 connections to one server. */
export class Http1Pool extends http.Agent {
  private readonly expectHead = new WeakMap<object, () => void>();

  constructor(private readonly connect: () => Promise<Socket>) {
    super({ keepAlive: true, timeout: POOL_IDLE_MS });
  }

  override createConnection(_: unknown, done?: (error: Error | null, socket: Socket) => void): undefined {
    this.connect().then(
      (socket) => {
        this.expectHead.set(socket, mendHeads(socket));
        done!(null, socket);
      },
      (error: Error) => done!(error, undefined as never),
    );
  }

  call({ method, url, rawHeaders, hasBody, upgrades }: Outgoing, listener: CallListener): http.ClientRequest {
    const request = this.lenient(http.request({ agent: this, method, setHost: false }));
    request.path = url;
    request.useChunkedEncodingByDefault = hasBody;
    for (let at = 0; at < rawHeaders.length; at += 2) request.appendHeader(rawHeaders[at]!, rawHeaders[at + 1]!);
    request.on('response', (response) => listener.response(response));
    request.on('information', (head) => listener.interim(head.statusCode, head.statusMessage, head.rawHeaders));
    request.on('error', (error: NodeJS.ErrnoException) =>
      listener.lost(error, request.reusedSocket && error.code === 'ECONNRESET' ? 'stale' : undefined),
    );
    if (upgrades) request.on('upgrade', (answer, socket, head) => listener.upgraded(answer, { socket, head }));
    if (hasBody && request.hasHeader('expect')) request.flushHeaders();
    return request;
  }

  /** Browsers take responses that Node's strict parser refuses. Call it in the turn that made the request. */
  lenient(request: http.ClientRequest): http.ClientRequest {
    Object.assign(request, { maxHeaderSize: MAX_HEADER_BYTES, insecureHTTPParser: true });
    return request.on('socket', (socket) => this.expectHead.get(socket)!());
  }

  dropIdle(): void {
    for (const socket of Object.values(this.freeSockets).flat()) socket?.destroy();
  }
}

/**
 * Browsers take a `Content-Length` that is repeated with one value. Node's parser refuses it even when lenient, so it
 * must not see the repeat. The returned function says that the socket's next bytes are a response's head.
 */
function mendHeads(socket: Socket): () => void {
  const push = socket.push.bind(socket);
  let pending: Buffer | undefined;
  socket.push = (chunk: Buffer | null): boolean => {
    if (!pending || !chunk) return push(chunk);
    const bytes = pending.length > 0 ? Buffer.concat([pending, chunk]) : chunk;
    const blank = bytes.indexOf('\r\n\r\n');
    const start = bytes.toString('latin1', 0, blank < 0 ? MAX_HEADER_BYTES : blank + 4);
    const end = /\n\r?\n/.exec(start);
    const awaited = !end && bytes.length < MAX_HEADER_BYTES && 'HTTP/'.startsWith(start.slice(0, 5));
    pending = awaited ? bytes : undefined;
    if (!end) return awaited || push(bytes);
    const head = start.slice(0, end.index + end[0].length);
    if (/^\S+ 1(?!01)/.test(head)) {
      pending = bytes.subarray(0, 0);
      const more = push(bytes.subarray(0, head.length));
      return bytes.length > head.length ? socket.push(bytes.subarray(head.length)) : more;
    }
    const mended = withOneLength(head);
    return push(mended === head ? bytes : Buffer.concat([Buffer.from(mended, 'latin1'), bytes.subarray(head.length)]));
  };
  return () => (pending = Buffer.alloc(0));
}

function withOneLength(head: string): string {
  const lines = head.match(/^content-length:.*\r?\n/gim) ?? [];
  const values = lines.flatMap((line) => line.slice(line.indexOf(':') + 1).split(',')).map((value) => value.trim());
  if (values.length < 2 || new Set(values).size > 1) return head;
  let seen = 0;
  return head.replace(/^(content-length:).*\r?\n/gim, (_, name: string) => (seen++ ? '' : `${name} ${values[0]}\r\n`));
}
