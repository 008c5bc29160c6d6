import http, { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { mapHeaders, MAX_HEADER_BYTES, pairsOf, rawHead } from '../headers.js';
import type { Client, End } from './client.js';

/** Chromium silently resends a request whose reused socket is reset, POSTs too. This it reports as one error. */
const UNREADABLE = 'HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\nConnection: close\r\n\r\n';

/** No time-out of Node's may end what a barrier holds, nor close a socket just as a client reuses it. */
export const PATIENT = { requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0, requireHostHeader: false };

export function createHttp1Server(take: (client: Http1Client) => void): http.Server {
  const plain: http.RequestListener = (request, response) => take(new Http1Client(request, response));
  const parsing = { IncomingMessage: PlainUnlessUpgraded, maxHeaderSize: MAX_HEADER_BYTES };
  const server = http.createServer({ ...PATIENT, ...parsing }, plain) as http.Server;
  // The real server answers an `Expect`, not Node.
  server.on('checkContinue', plain).on('checkExpectation', plain);
  // A handshake is a request like any other until its server agrees.
  return server.on('upgrade', (request, socket: Socket, head) => {
    // Every error is followed by `close`, which is where a lost connection is handled.
    socket.on('error', () => {}).on('end', hangUp);
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    response.assignSocket(socket);
    response.on('finish', () => socket.destroySoon());
    take(new Http1Client(request, response, { socket, head }));
  });
}

/** Node leaves an upgraded socket half open, and a page that has gone would seem to be there still. */
export function hangUp(this: Socket): void {
  this.destroy();
}

export class Http1Client implements Client {
  readonly method;
  readonly headers;
  readonly rawHeaders;
  readonly socket;
  readonly body;
  url;

  constructor(
    readonly request: IncomingMessage,
    readonly out: ServerResponse,
    readonly upgrade?: End,
  ) {
    this.method = request.method!;
    this.url = request.url!;
    this.headers = request.headers;
    this.rawHeaders = request.rawHeaders;
    this.socket = request.socket;
    const sends = this.headers['transfer-encoding'] !== undefined || Number(this.headers['content-length']) > 0;
    this.body = sends && !upgrade ? request : undefined;
    out.sendDate = false;
  }

  get finished(): boolean {
    return this.out.writableFinished;
  }

  interim(status: number, message: string, rawHeaders: string[]): void {
    this.socket.write(rawHead(status, message, rawHeaders));
  }

  head(status: number, message: string | undefined, rawHeaders: string[]): void {
    const modern = this.request.httpVersionMinor > 0;
    const lasting = modern && this.out.shouldKeepAlive;
    const headers = mapHeaders(rawHeaders, (name, value) => {
      // The server's word on keeping a connection stands only if the client's can be kept.
      if (name === 'connection') return lasting && value.toLowerCase() === 'keep-alive' ? value : undefined;
      if (name === 'keep-alive' || name === 'transfer-encoding') return lasting ? value : undefined;
      if (name !== 'trailer') return value;
      // Browsers ignore it on a body that has no chunks to end with trailers. Node refuses to send it.
      const bodyless = this.method === 'HEAD' || status === 204 || status === 304;
      const measured = pairsOf(rawHeaders).some(([other]) => other.toLowerCase() === 'content-length');
      return modern && !bodyless && !measured ? value : undefined;
    });
    this.out.writeHead(status, message, headers);
  }

  end(rawTrailers: string[]): void {
    if (rawTrailers.length > 0) this.out.addTrailers(pairsOf(rawTrailers));
    this.out.end();
  }

  fail(resends: boolean): void {
    const { socket } = this;
    // Closing with an upload unread would send a reset, which could overtake the answer. The client closes first.
    if (resends) socket.end(UNREADABLE, () => socket.resume().setTimeout(1000, () => socket.destroy()));
    else socket.destroy();
  }
}

/** Makes Node treat an offer of HTTP/2, which Java's client always makes, as a plain request that can be framed. */
class PlainUnlessUpgraded extends IncomingMessage {
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade !== 'h2c';
  }

  set upgrade(offers: boolean) {
    this.offersUpgrade = offers;
  }
}
