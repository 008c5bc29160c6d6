import { setImmediate as nextTurn } from 'node:timers/promises';
import { joined } from '../../model/content.js';
import type { Compressor } from '../../model/encoding.js';
import type { Answer, Exchange } from '../../model/exchange.js';
import type { Piece } from '../../session/queue/piece.js';
import type { Sink } from '../../session/queue/queue.js';
import type { CurrentSession } from '../../session/session.js';
import { renderAnswer } from '../../model/answer.js';
import { rawOf } from '../headers.js';
import type { Client } from './client.js';
import { soundsLikeBrowser } from './head.js';

const NOTHING = Buffer.alloc(0);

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
    private readonly client: Client,
    private readonly exchange: Exchange,
    private readonly current: CurrentSession,
  ) {
    client.out.on('drain', () => this.onDrain?.());
    client.out.on('close', () => {
      this.over = true;
      this.compressor?.destroy();
      for (const resolve of this.waiting.splice(0)) resolve();
    });
  }

  get congested(): boolean {
    return !this.over && (this.client.out.writableNeedDrain || this.compressor?.writableNeedDrain === true);
  }

  interim(status: number, message: string, rawHeaders: string[]): void {
    if (!this.over && !this.exchange.sent.head) this.client.interim(status, message, rawHeaders);
  }

  head(status: number, message: string | undefined, rawHeaders: string[], compressor?: Compressor): void {
    if (this.over) return;
    try {
      this.client.head(status, message, rawHeaders);
    } catch (error) {
      this.exchange.error = `its response cannot be passed on: ${(error as Error).message}`;
      return this.die();
    }
    this.exchange.sent.head = true;
    this.compressor = compressor?.on('data', (bytes: Buffer) => this.put(bytes)).on('drain', () => this.onDrain?.());
    // A stream may start silent. Unlike flushHeaders, this keeps header bytes above 127 as they are.
    this.put(NOTHING);
    this.current.session.progressed(this.exchange);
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
    this.client.socket?.cork();
    this.send(bytes);
    this.client.socket?.uncork();
  }

  end(rawTrailers: string[] = []): void {
    if (this.over) return;
    this.over = this.exchange.sent.ended = true;
    // It stays unwritten until the response closes.
    this.unwritten++;
    if (this.compressor) this.compressor.on('end', () => this.client.end(rawTrailers)).end();
    else this.client.end(rawTrailers);
  }

  answer(answer: Answer): void {
    const { headers, body } = renderAnswer(answer, this.exchange);
    const { exchange } = this;
    exchange.status = answer.status;
    exchange.responseHeaders = headers;
    exchange.format = undefined;
    exchange.opaque = 'content-encoding' in headers;
    exchange.responseBody.replace(body);
    this.head(answer.status, undefined, rawOf(headers));
    this.send(body);
    this.end();
  }

  /** Gives the client one network error. */
  die(): void {
    if (this.over) return;
    const { exchange, client } = this;
    this.over = exchange.aborted = true;
    if (exchange.sent.head) {
      // A frame written just before a cut is lost 3 to 10% of the time, unless the page is known to have it.
      this.dying = this.current.session.received(exchange, this.drained());
    }
    this.dying = Promise.resolve(this.dying).then(async () => {
      exchange.sent.ended = true;
      client.fail(!exchange.sent.head && (exchange.fromBrowser || soundsLikeBrowser(exchange.headers)));
      if (exchange.link) await new Promise((resolve) => client.out.once('close', resolve));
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
    // HTTP/2 ends a response that may have no body with its head.
    if (this.client.out.writableEnded) return;
    this.unwritten++;
    this.client.out.write(bytes, this.written);
  }

  private readonly written = (): void => {
    if (--this.unwritten === 0 && this.waiting.length > 0) for (const resolve of this.waiting.splice(0)) resolve();
  };
}
