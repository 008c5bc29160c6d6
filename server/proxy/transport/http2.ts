import type { IncomingHttpHeaders } from 'node:http';
import http2, { type ServerHttp2Stream } from 'node:http2';
import { PassThrough, type Readable } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { fromHttp2, HTTP2_OPTIONS, HTTP2_WINDOW, rawOf, toHttp2 } from '../headers.js';
import type { Client } from './client.js';

/** Speaks HTTP/2 on a connection that has agreed on it. */
export function serveHttp2(socket: TLSSocket, take: (client: Client) => void): void {
  // Only a tls.Server clears this, and the session would wait for it.
  Object.assign(socket, { secureConnecting: false });
  const session = http2.performServerHandshake(socket, HTTP2_OPTIONS);
  // A tunnel stays half open, and a page that has gone would seem to be there still.
  socket.on('end', () => session.destroy());
  session.setLocalWindowSize(HTTP2_WINDOW);
  // Every error closes the streams that it concerns, which is where it is handled.
  session.on('error', () => {});
  session.on('stream', (stream, head) =>
    take(
      new Http2Client(
        stream.on('error', () => {}),
        head,
      ),
    ),
  );
}

class Http2Client implements Client {
  readonly http2 = true;
  readonly method;
  readonly url;
  readonly headers: IncomingHttpHeaders;
  readonly rawHeaders;
  readonly body: Readable | undefined;

  constructor(
    readonly out: ServerHttp2Stream,
    head: http2.IncomingHttpHeaders,
  ) {
    this.method = head[':method']!;
    this.url = head[':path'] ?? '/';
    this.headers = { host: head[':authority'], ...fromHttp2(head) };
    this.rawHeaders = rawOf(this.headers);
    if (out.endAfterHeaders) out.resume();
    else {
      const body = (this.body = out.pipe(new PassThrough(), { end: false }));
      // Node ends an upload that was reset as it ends one that is whole.
      out.on('end', () => out.rstCode || out.aborted || body.end());
    }
  }

  get finished(): boolean {
    return this.out.writableEnded && !this.out.aborted && !this.out.rstCode;
  }

  interim(status: number, _: string, rawHeaders: string[]): void {
    if (!this.out.closed) this.out.additionalHeaders({ ':status': status, ...toHttp2(rawHeaders) });
  }

  head(status: number, _: string | undefined, rawHeaders: string[]): void {
    this.out.respond({ ':status': status, ...toHttp2(rawHeaders) }, { sendDate: false } as object);
  }

  /** No page can read trailers. */
  end(): void {
    this.out.end();
  }

  /** A reset is one error, and nothing is resent. `close` would end the body cleanly first. */
  fail(): void {
    this.out.destroy(new Error('cut'));
  }
}
