import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { RequestHold, type Gate } from '../../session/barriers/hold.js';
import type { Answer, CutSide, Exchange, Link } from '../../model/exchange.js';
import type { Piece } from '../../session/queue/piece.js';
import { FrameQueue } from '../../session/queue/queue.js';
import type { Session } from '../../session/session.js';
import { headersFor } from './head.js';
import { Reply } from './reply.js';
import { ResponseRelay } from './response.js';
import type { Route, Routes } from '../routes.js';
import { hasBody, openUpstream } from '../upstream/http1.js';

export interface Incoming {
  service: string;
  request: IncomingMessage;
  response: ServerResponse;
  /** Takes over if the server agrees to an upgrade. */
  onUpgrade?(relay: RequestRelay, response: IncomingMessage, socket: Socket, head: Buffer): void;
}

/** Takes one request past the barriers to its server, and is the link of its response. */
export class RequestRelay implements Link, Gate {
  readonly exchange: Exchange;
  readonly queues: [FrameQueue];
  readonly reply: Reply;
  holds = 0;
  /** Its body, while it waits for barriers to look at it or let it go. */
  private kept: Buffer[] | undefined;
  private screened = false;
  private outgoing?: ClientRequest;
  private relay?: ResponseRelay;
  /** Resolves when a request that was held has left for its server. */
  private forwarded?: Promise<unknown>;
  private stalls = 0;
  /** The server's yes to an upgrade, while a stall keeps it from the client. */
  private agreed?: [IncomingMessage, Socket, Buffer];
  /** The server's part is over: cut, answered for or handed on. */
  private detached = false;
  /** The client's side was cut, and the server must not find out. */
  private orphaned = false;

  constructor(
    private readonly session: Session,
    private readonly routes: Routes,
    private readonly incoming: Incoming,
  ) {
    const { service, request, response } = incoming;
    const exchange = (this.exchange = session.accept(service, request));
    exchange.link = this;
    response.on('close', () => this.onClientClose());
    this.reply = new Reply(response, request.socket, exchange, session);
    this.queues = [new FrameQueue(exchange, 'server', this.reply, session)];
  }

  start(): void {
    const { session, exchange } = this;
    const { request } = this.incoming;
    const claimed = exchange.fromBrowser ? session.host.tabs?.claim(exchange) : undefined;
    const needsTab = claimed !== undefined && session.barriers.asksForTab;
    const screens = needsTab || session.barriers.addressedTo(exchange, 'request', 'fail').length > 0;
    const screen = (): void => {
      if (this.screened || !screens) return;
      this.screened = true;
      if (needsTab) void claimed.then(() => this.screen());
      else this.screen();
    };
    exchange.requestBody.complete = !hasBody(request) || this.incoming.onUpgrade !== undefined;
    session.progressed(exchange);
    if (screens) this.kept = [];
    else this.forward([]);
    if (exchange.requestBody.complete) return screen();

    if (screens && request.headers.expect !== undefined) this.reply.interim(100, 'Continue', []);
    request.on('data', (chunk: Buffer) => {
      exchange.requestBody.add(chunk);
      if (this.kept) this.kept.push(chunk);
      else if (this.outgoing?.destroyed === false && !this.outgoing.write(chunk)) request.pause();
      // An upload too large to look at is judged without its body, and waits in the client.
      if (!this.kept || !exchange.requestBody.dropped) return;
      request.pause();
      screen();
    });
    request.on('end', () => {
      exchange.requestBody.complete = true;
      session.journal.keep(exchange.requestBody);
      this.outgoing?.end();
      session.progressed(exchange);
      screen();
    });
  }

  proceed(): boolean {
    const { kept, session } = this;
    if (this.holds > 0 || !kept || this.detached || this.stalls > 0) return false;
    this.kept = undefined;
    if (session.barriers.fail(this)) return false;
    const outgoing = this.forward(kept);
    if (outgoing) this.forwarded = new Promise((resolve) => outgoing.once('finish', resolve).once('close', resolve));
    this.incoming.request.resume();
    return outgoing !== undefined;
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

  end(piece: Piece): void {
    this.detach();
    this.queues[0].finishAt(piece, () => this.reply.end());
  }

  answer(answer: Answer): void {
    this.detach();
    this.queues[0].close();
    this.reply.answer(answer);
  }

  stall(): () => void {
    const resume = this.queues[0].stall();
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

  private screen(): void {
    if (this.detached) return;
    this.session.barriers.offer('request', this.exchange, () => new RequestHold(this.exchange, this));
    this.proceed();
  }

  private forward(body: Buffer[], again = false): ClientRequest | undefined {
    const { exchange, incoming, reply } = this;
    const { request } = incoming;
    const route = this.routes.get(exchange.service);
    let outgoing: ClientRequest;
    try {
      if (!route) throw new Error('its server has not started');
      outgoing = this.outgoing = openUpstream(this.routes, route, request, again);
    } catch (error) {
      this.onServerLost(error as Error);
      return undefined;
    }
    outgoing.on('response', (upstream) => this.onResponse(upstream, route));
    outgoing.on('error', (error: NodeJS.ErrnoException) => {
      // The pool is the gateway's own doing. What is safe to send twice must not fail for a socket that had died in it.
      const stale = outgoing.reusedSocket && error.code === 'ECONNRESET' && !this.relay && !this.detached;
      if (stale && !again && /^(GET|HEAD)$/.test(exchange.method) && !hasBody(request)) this.forward([], true);
      else this.onServerLost(error);
    });
    outgoing.on('information', ({ statusCode, statusMessage, rawHeaders }) => {
      if (statusCode !== 100 || !this.screened) reply.interim(statusCode, statusMessage, rawHeaders);
    });
    if (incoming.onUpgrade) {
      outgoing.on('upgrade', (answer, socket, head) => {
        // Every error is followed by `close`, which is where a lost connection is handled.
        this.agreed = [answer, socket.setTimeout(0).on('error', () => {}), head];
        this.upgrade();
      });
    }
    for (const chunk of body) outgoing.write(chunk);
    if (exchange.requestBody.complete) return outgoing.end();
    outgoing.on('drain', () => request.resume()).on('close', () => request.resume());
    if (body.length === 0 && request.headers.expect !== undefined) outgoing.flushHeaders();
    return outgoing;
  }

  private upgrade(): void {
    const { agreed } = this;
    if (!agreed || this.stalls > 0) return;
    this.agreed = undefined;
    this.incoming.onUpgrade!(this, ...agreed);
  }

  private onResponse(upstream: IncomingMessage, route: Route): void {
    const { session, reply, exchange, routes } = this;
    const tie = exchange.fromBrowser && session.host.tabs ? exchange.id : undefined;
    const headers = (withoutLength: boolean): string[] =>
      headersFor(upstream, routes, route, { lasting: reply.lasting, withoutLength, tie });
    if (this.orphaned) upstream.on('error', () => {}).resume();
    else this.relay = new ResponseRelay(upstream, { session, queue: this.queues[0], reply, headers });
  }

  private onServerLost(error: Error): void {
    if (this.detached || this.orphaned) return;
    if (this.relay) return this.relay.lose();
    this.exchange.error = error.message;
    this.queues[0].finish(() => this.reply.die());
  }

  private onClientClose(): void {
    const { exchange } = this;
    if (exchange.link !== this) return;
    if (!this.incoming.response.writableFinished) exchange.aborted = true;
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
    this.kept = undefined;
    this.relay?.abandon();
    this.agreed?.[1].destroy();
    this.agreed = undefined;
    // After a whole exchange its socket is back in the pool, and must stay there.
    if (!this.relay?.complete || !this.exchange.requestBody.complete) this.outgoing?.destroy();
    this.incoming.request.resume();
  }
}
