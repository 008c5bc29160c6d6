import type { Writable } from 'node:stream';
import type { Answer, CutSide, Exchange, RequestHead } from '../../model/exchange.js';
import { RequestHold, type Gate } from '../../session/barriers/hold.js';
import type { Piece } from '../../session/queue/piece.js';
import { FrameQueue, type QueuedLink } from '../../session/queue/queue.js';
import type { CurrentSession, Session } from '../../session/session.js';
import { mapHeaders } from '../headers.js';
import type { Destination } from '../routes.js';
import type { CallListener, Loss, Received } from '../upstream/call.js';
import type { Client, End } from './client.js';
import { headersToClient, headersToServer, TIE_HEADER, TIE_PREFIX } from './head.js';
import { Reply } from './reply.js';
import { ResponseRelay } from './response.js';
import { relayUpgraded } from './websocket.js';

/** Chromium sends a refused request again this often. */
const MOST_REFUSALS = 2;
/** The codes of errors on a connection that was open. */
const HUNG_UP = /^(ECONNRESET|EPIPE|HPE_|ERR_HTTP2_)/;

/** Takes one request past the barriers to its server, and is the link of its response. */
export class RequestRelay implements QueuedLink, Gate, CallListener {
  readonly exchange: Exchange;
  readonly queues: [FrameQueue];
  holds = 0;
  /** Its body, while it waits for barriers to look at it or let it go. */
  upload: Gate['upload'];
  private readonly reply: Reply;
  private screened = false;
  private outgoing?: Writable;
  private resent = false;
  private refusals = 0;
  private relay?: ResponseRelay;
  /** Resolves when a request that was held has left for its server. */
  private forwarded?: Promise<unknown>;
  private stalls = 0;
  /** The server's yes to an upgrade, while a stall keeps it from the client. */
  private agreed?: [Received, End];
  /** The server's part is over: cut, answered for or handed on. */
  private detached = false;
  /** The client's side was cut, and the server must not find out. */
  private orphaned = false;

  constructor(
    private readonly current: CurrentSession,
    private readonly client: Client,
    private readonly destination: Destination,
    sender: Pick<RequestHead, 'fromBrowser' | 'proxyPort'>,
  ) {
    const { method, url, headers, http2 } = client;
    const { service, origin, foreign } = destination;
    const exchange = current.session.accept({ service, origin, foreign, method, url, headers, http2, ...sender });
    this.exchange = exchange;
    exchange.link = this;
    client.out.on('close', () => this.onClientClose());
    this.reply = new Reply(client, exchange, current);
    this.queues = [new FrameQueue(exchange, 'server', this.reply, current)];
  }

  private get session(): Session {
    return this.current.session;
  }

  get serverWaits(): boolean {
    return this.outgoing?.destroyed === false;
  }

  start(): void {
    const { session, exchange } = this;
    const { body } = this.client;
    const claimed = exchange.fromBrowser ? session.host.tabs?.claim(exchange) : undefined;
    const needsTab = claimed !== undefined && session.barriers.asksForTab;
    const screens = needsTab || session.barriers.addressedTo(exchange, 'request', 'fail').length > 0;
    const screen = (): void => {
      if (this.screened || !screens) return;
      this.screened = true;
      if (needsTab) void claimed.then(() => this.screen());
      else this.screen();
    };
    exchange.requestBody.complete = !body;
    session.progressed(exchange);
    if (screens) this.upload = { chunks: [] };
    else this.forward();
    if (!body) return screen();

    if (screens && exchange.headers.expect !== undefined) this.reply.interim(100, 'Continue', []);
    body.on('data', (chunk: Buffer) => {
      exchange.requestBody.add(chunk);
      if (this.upload) this.upload.chunks.push(chunk);
      else if (this.outgoing?.destroyed === false && !this.outgoing.write(chunk)) body.pause();
      // An upload too large to look at is judged without its body, and waits in the client.
      if (!this.upload || !exchange.requestBody.dropped) return;
      body.pause();
      screen();
    });
    body.on('end', () => {
      exchange.requestBody.complete = true;
      this.session.journal.keep(exchange.requestBody);
      if (!this.upload) this.outgoing?.end();
      this.session.progressed(exchange);
      screen();
    });
  }

  proceed(): boolean {
    const { upload } = this;
    if (!upload || this.detached || this.orphaned || this.stalls > 0) return false;
    const whole = this.holds === 0;
    if (!whole && (this.holds > 1 || upload.allowed === upload.sent)) return false;
    if (!this.outgoing && this.session.barriers.fail(this)) return false;
    const part = Buffer.concat(upload.chunks).subarray(upload.sent, whole ? undefined : upload.allowed);
    upload.sent = upload.allowed;
    if (whole) this.upload = undefined;
    const outgoing = this.outgoing ?? this.call();
    if (!outgoing || outgoing.destroyed) return false;
    this.forwarded = new Promise((resolve) => {
      outgoing.once('close', resolve);
      if (whole && this.exchange.requestBody.complete)
        outgoing.end(part.length > 0 ? part : undefined, () => resolve(true));
      else outgoing.write(part, resolve);
    });
    if (whole) this.client.body?.resume();
    return whole;
  }

  cut(side: CutSide): void {
    if (side === 'client' && this.outgoing) this.orphan();
    else this.detach();
    if (side === 'server') {
      // The client goes on waiting, and so does nothing that `idle` should wait for.
      this.exchange.holds++;
      this.session.atEnd(() => this.cut('both'));
      return;
    }
    this.queues[0].close();
    this.reply.die();
  }

  end(queue: FrameQueue, piece: Piece): void {
    this.detach();
    queue.finishAt(piece, () => this.reply.end());
  }

  answer(answer: Answer): void {
    this.detach();
    this.queues[0].close();
    this.reply.answer(answer);
  }

  stall(backpressure?: boolean): () => void {
    const resume = this.queues[0].stall(backpressure);
    this.stalls++;
    return () => {
      this.stalls--;
      resume();
      if (this.exchange.link === undefined) this.leave();
      else if (this.screened) this.proceed();
      this.upgrade();
    };
  }

  async flushed(): Promise<void> {
    await this.forwarded;
    await this.reply.flushed();
  }

  interim(status: number, message: string, rawHeaders: string[]): void {
    if (status !== 100 || !this.screened) this.reply.interim(status, message, rawHeaders);
  }

  response(upstream: Received): void {
    const { current, reply, exchange } = this;
    const headers = (withoutLength: boolean): string[] => {
      const all = headersToClient(upstream, this.destination.toClient);
      if (exchange.fromBrowser && this.session.host.tabs) all.push(TIE_HEADER, `${TIE_PREFIX}${exchange.id}`);
      return withoutLength ? mapHeaders(all, (name, value) => (name === 'content-length' ? undefined : value)) : all;
    };
    if (this.orphaned) upstream.on('error', () => {}).resume();
    else this.relay = new ResponseRelay(upstream, { current, queue: this.queues[0], reply, headers });
  }

  upgraded(answer: Received, server: End): void {
    server.socket.setTimeout(0);
    this.agreed = [answer, server];
    this.upgrade();
  }

  lost(error: Error, how?: Loss): void {
    const { exchange } = this;
    if (this.detached || this.orphaned) return;
    if (this.relay) return this.relay.lose();
    if (how === 'refused' && !exchange.requestBody.dropped && this.refusals++ < MOST_REFUSALS) return this.sendAgain();
    if (how === 'stale' && !this.resent && /^(GET|HEAD)$/.test(exchange.method) && !this.client.body) {
      // The pool is the gateway's own doing, so what is safe to send twice must not fail for a socket that died in it.
      // But the server may have read the first, and so the journal has both.
      this.resent = true;
      this.session.lostAttempt(exchange, error.message);
      this.destination.server().dropIdle();
      return this.forward();
    }
    exchange.error = error.message;
    exchange.unreachable = !HUNG_UP.test((error as NodeJS.ErrnoException).code ?? '');
    this.queues[0].finish(() => this.reply.die());
  }

  private screen(): void {
    if (this.detached) return;
    this.session.barriers.offer('request', this.exchange, () => new RequestHold(this.exchange, this));
    this.proceed();
  }

  private forward(): void {
    const outgoing = this.call();
    if (!this.client.body) outgoing?.end();
  }

  /** With as much of its body as the server was given before. */
  private sendAgain(): void {
    const { upload, exchange } = this;
    const outgoing = this.call();
    const sent = exchange.requestBody.raw.subarray(0, upload && (upload.sent ?? 0));
    if (sent.length > 0) outgoing?.write(sent);
    if (!upload && exchange.requestBody.complete) outgoing?.end();
  }

  private call(): Writable | undefined {
    const { client, destination } = this;
    const { method, url, body, http2 } = client;
    try {
      const server = destination.server();
      const rawHeaders = headersToServer(client, destination.toServer);
      this.outgoing = server.call(
        { method, url, rawHeaders, http2, hasBody: !!body, upgrades: !!client.upgrade },
        this,
      );
    } catch (error) {
      this.lost(error as Error);
      return undefined;
    }
    if (!body) return this.outgoing;
    const resume = (): unknown => this.upload ?? body.resume();
    return this.outgoing.on('drain', resume).on('close', resume);
  }

  private upgrade(): void {
    const { current, exchange, reply, agreed } = this;
    if (!agreed || this.stalls > 0) return;
    this.agreed = undefined;
    const [answer, server] = agreed;
    if (!exchange.link) return void server.socket.destroy();
    const rawHeaders = headersToClient(answer, this.destination.toClient);
    relayUpgraded({ current, exchange, reply, answer, rawHeaders, server, client: this.client.upgrade! });
  }

  private onClientClose(): void {
    const { exchange } = this;
    if (exchange.link !== this) return;
    if (!this.client.finished) exchange.aborted = true;
    this.queues[0].close();
    this.session.closed(exchange);
    this.leave();
  }

  /** The server learns that its client has gone, unless that news is being kept from it. */
  private leave(): void {
    if (this.stalls === 0 && !this.orphaned) this.detach();
  }

  private orphan(): void {
    this.orphaned = true;
    this.relay?.abandon();
    this.session.atEnd(() => this.detach());
  }

  private detach(): void {
    if (this.detached) return;
    this.detached = true;
    this.upload = undefined;
    this.relay?.abandon();
    this.agreed?.[1].socket.destroy();
    this.agreed = undefined;
    // After a whole exchange its socket is back in the pool, and must stay there.
    if (!this.relay?.complete || !this.exchange.requestBody.complete) this.outgoing?.destroy();
    this.client.body?.resume();
  }
}
