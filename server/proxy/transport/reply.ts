import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { joined } from '../../model/content.js';
import type { Compressor } from '../../model/encoding.js';
import type { Answer, Exchange } from '../../model/exchange.js';
import type { Piece } from '../../session/queue/piece.js';
import type { Sink } from '../../session/queue/queue.js';
import type { Session } from '../../session/session.js';
import { renderAnswer } from '../../model/answer.js';

const NOTHING = Buffer.alloc(0);

/** Chromium silently resends a request whose reused socket is reset, POSTs too. This it reports as one error. */
const UNREADABLE = 'HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\nConnection: close\r\n\r\n';

/** Writes one response to its client. */
export class Reply implements Sink {
  /** Called when the client has caught up. */
  onDrain: (() => void) | undefined;
  private compressor?: Compressor;
  private burst: Buffer[] = [];
  private unwritten = 0;
  private waiting: (() => void)[] = [];
  private dying?: Promise<void>;
  private over = false;

  constructor(
    private readonly response: ServerResponse,
    private readonly socket: Socket,
    private readonly exchange: Exchange,
    private readonly session: Session,
  ) {
    response.sendDate = false;
    response.on('drain', () => this.onDrain?.());
    response.on('close', () => {
      this.over = true;
      this.compressor?.destroy();
      for (const resolve of this.waiting.splice(0)) resolve();
    });
  }

  get congested(): boolean {
    return !this.over && (this.response.writableNeedDrain || this.compressor?.writableNeedDrain === true);
  }

  /** Whether the client speaks HTTP/1.1, and wants to keep the connection. */
  get lasting(): boolean {
    return this.response.shouldKeepAlive && this.response.req.httpVersionMinor > 0;
  }

  /** 100 Continue, 103 Early Hints and the like. */
  interim(status: number, message: string, rawHeaders: string[]): void {
    if (!this.over && !this.exchange.sent.head) this.socket.write(rawHead(status, message, rawHeaders), 'latin1');
  }

  head(status: number, message: string | undefined, rawHeaders: string[], compressor?: Compressor): void {
    if (this.over) return;
    try {
      this.response.writeHead(status, message, rawHeaders);
    } catch (error) {
      this.exchange.error = `its response cannot be passed on: ${(error as Error).message}`;
      return this.die();
    }
    this.exchange.sent.head = true;
    this.compressor = compressor?.on('data', (bytes: Buffer) => this.put(bytes)).on('drain', () => this.onDrain?.());
    // A stream may start silent. Unlike flushHeaders, this keeps header bytes above 127 as they are.
    this.put(NOTHING);
    this.session.progressed(this.exchange);
  }

  write(piece: Piece, start: number, end: number): void {
    this.burst.push(piece.bytes.subarray(start, end));
  }

  commit(): void {
    if (this.burst.length > 0) this.send(joined(this.burst.splice(0)));
  }

  send(bytes: Buffer): void {
    if (this.over || bytes.length === 0) return;
    this.exchange.sent.units += bytes.length;
    if (!this.compressor) return this.put(bytes);
    this.unwritten++;
    this.compressor.write(bytes, this.written);
  }

  /** Node gathers a turn's writes, which would keep a lone frame waiting for the journal and the timeline. */
  sendNow(bytes: Buffer): void {
    this.socket.cork();
    this.send(bytes);
    this.socket.uncork();
  }

  end(rawTrailers: string[] = []): void {
    if (this.over) return;
    this.over = this.exchange.sent.ended = true;
    // It stays unwritten until the response closes.
    this.unwritten++;
    if (rawTrailers.length > 0) this.response.addTrailers(pairsOf(rawTrailers));
    if (this.compressor) this.compressor.on('end', () => this.response.end()).end();
    else this.response.end();
  }

  answer(answer: Answer): void {
    const { headers, body } = renderAnswer(answer, this.exchange);
    const { exchange } = this;
    exchange.status = answer.status;
    exchange.responseHeaders = headers;
    exchange.format = undefined;
    exchange.opaque = 'content-encoding' in headers;
    exchange.responseBody.replace(body);
    const raw = Object.entries(headers).flatMap(([name, values]) => [values].flat().flatMap((value) => [name, value]));
    this.head(answer.status, undefined, raw);
    this.send(body);
    this.end();
  }

  /** Gives the client one network error. */
  die(): void {
    if (this.over) return;
    const { exchange, socket } = this;
    this.over = exchange.aborted = true;
    if (exchange.sent.head) {
      // A frame written just before a cut is lost 3 to 10% of the time, unless the page is known to have it.
      this.dying = this.session.received(exchange, this.drained());
    }
    this.dying = Promise.resolve(this.dying).then(async () => {
      exchange.sent.ended = true;
      if (!exchange.sent.head && exchange.fromBrowser) socket.end(UNREADABLE, () => lingerAndClose(socket));
      else socket.destroy();
      if (exchange.link) await new Promise((resolve) => this.response.once('close', resolve));
    });
  }

  async flushed(): Promise<void> {
    await this.drained();
    await this.dying;
  }

  private async drained(): Promise<void> {
    await nextTurn();
    if (this.unwritten > 0 && this.exchange.link) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  private put(bytes: Buffer): void {
    this.unwritten++;
    this.response.write(bytes, this.written);
  }

  private readonly written = (): void => {
    if (--this.unwritten === 0 && this.waiting.length > 0) for (const resolve of this.waiting.splice(0)) resolve();
  };
}

/** Closing with an upload unread would send a reset, which could overtake the answer. The client closes first. */
function lingerAndClose(socket: Socket): void {
  socket.resume().setTimeout(1000, () => socket.destroy());
}

export function rawHead(status: number, message: string, rawHeaders: string[]): string {
  const lines = pairsOf(rawHeaders).map(([name, value]) => `${name}: ${value}\r\n`);
  return `HTTP/1.1 ${status} ${message}\r\n${lines.join('')}\r\n`;
}

export function pairsOf(raw: string[]): [string, string][] {
  return raw.flatMap((name, index) => (index % 2 === 0 ? [[name, raw[index + 1]!] as [string, string]] : []));
}
