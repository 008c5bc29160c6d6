import http2, { type ClientHttp2Session, type ClientHttp2Stream, type IncomingHttpHeaders } from 'node:http2';
import { Readable, Writable } from 'node:stream';
import { tryWithin } from '../../system/within.js';
import { fromHttp2, HTTP2_OPTIONS, HTTP2_WINDOW, rawOf, toHttp2 } from '../headers.js';
import type { CallListener, Outgoing } from './call.js';
import type { Dialer } from './dial.js';

/** A request to a host that does not answer must still come to the gateway, to be journalled or failed. */
const PROBE_MS = 5000;

/** The HTTP/2 connection to one server. It is opened anew when the server has ended it. */
export class Http2Connection {
  private offered?: boolean;
  private opening?: Promise<ClientHttp2Session>;

  constructor(
    private readonly target: URL,
    private readonly dialer: Dialer,
  ) {}

  /** Whether the server speaks HTTP/2. While it is down, the last answer stands. */
  async isOffered(): Promise<boolean> {
    // A request will meet the same error, and report it.
    if (this.offered === undefined && this.target.protocol === 'https:') await tryWithin(PROBE_MS, this.session());
    return this.offered ?? false;
  }

  call({ method, url, rawHeaders, hasBody }: Outgoing, listener: CallListener): Writable {
    const { host, ...headers } = toHttp2(rawHeaders);
    const cancel = new AbortController();
    let stream: ClientHttp2Stream;
    const open = async (): Promise<void> => {
      const session = await this.session();
      if (body.destroyed) return;
      const head = { ':method': method, ':path': url, ':authority': host, ...headers };
      stream = session.request(head, { endStream: !hasBody, signal: cancel.signal });
      follow(stream, listener);
      stream.on('close', () => body.destroy());
    };
    const body: Writable = new Writable({
      autoDestroy: false,
      construct: (done) => void open().then(() => done(), done),
      // A failed write closes the stream, which is where that is handled.
      write: (chunk: Buffer, _, done) => void stream.write(chunk, () => done()),
      final: (done) => void stream.end(() => done()),
    });
    return body.on('error', (error) => listener.lost(error)).on('close', () => cancel.abort());
  }

  private session(): Promise<ClientHttp2Session> {
    const forget = (): void => {
      if (this.opening === opening) this.opening = undefined;
    };
    const opening = (this.opening ??= this.dialer.connect(['h2', 'http/1.1']).then(
      (socket) => {
        this.offered = socket.alpnProtocol === 'h2';
        if (!this.offered) {
          socket.destroySoon();
          forget();
          throw new Error('its server no longer speaks HTTP/2');
        }
        const session = http2.connect(this.target, { ...HTTP2_OPTIONS, createConnection: () => socket });
        session.once('connect', () => session.destroyed || session.setLocalWindowSize(HTTP2_WINDOW));
        return session.on('error', forget).on('goaway', forget).on('close', forget);
      },
      (error: unknown) => {
        forget();
        throw error;
      },
    ));
    return opening;
  }
}

/** Reports a stream as HTTP/1.1 would. Node ends one that was reset as it ends one that is whole. */
function follow(stream: ClientHttp2Stream, listener: CallListener): void {
  let failure: Error = Object.assign(new Error('its server reset the stream'), { code: 'ECONNRESET' });
  let answered = false;
  const body = Object.assign(new Readable({ read: () => stream.resume() }), { complete: false });
  stream.on('error', (error: Error) => (failure = error));
  stream.on('headers', (head: IncomingHttpHeaders) =>
    listener.interim(Number(head[':status']), '', rawOf(fromHttp2(head))),
  );
  stream.on('response', (head) => {
    answered = true;
    const headers = fromHttp2(head);
    const received = Object.assign(body, {
      statusCode: head[':status'],
      headers,
      rawHeaders: rawOf(headers),
      rawTrailers: [],
    });
    // By then, the part of the body that came with the head has been read.
    setImmediate(() => listener.response(received));
  });
  stream.on('data', (chunk: Buffer) => body.push(chunk) || stream.pause());
  stream.on('end', () => {
    if (stream.rstCode || stream.destroyed) return;
    body.complete = true;
    body.push(null);
  });
  stream.on('close', () => {
    const refused = stream.rstCode === http2.constants.NGHTTP2_REFUSED_STREAM;
    if (!answered) return listener.lost(failure, refused ? 'refused' : undefined);
    if (body.complete) return;
    for (let rest: unknown; (rest = stream.read()) !== null;) body.push(rest);
    setImmediate(() => body.emit('aborted'));
  });
}
