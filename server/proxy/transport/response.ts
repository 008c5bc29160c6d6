import type { Transform } from 'node:stream';
import { QueueHold } from '../../session/barriers/hold.js';
import { codecOf, isEncoded, type Codec } from '../../model/encoding.js';
import type { Exchange } from '../../model/exchange.js';
import type { Format } from '../../model/format.js';
import { formatOf } from '../../framing/formats.js';
import { Framer } from '../../session/queue/framer.js';
import { Piece } from '../../session/queue/piece.js';
import type { FrameQueue } from '../../session/queue/queue.js';
import type { CurrentSession, Session } from '../../session/session.js';
import type { Received } from '../upstream/call.js';
import { isAsset } from './head.js';
import type { Reply } from './reply.js';

/** How long a response barrier waits for the end of a body that may be a stream, before it takes it for one. */
const PATIENCE_MS = { short: 250, long: 1000 };

export interface ResponseParts {
  current: CurrentSession;
  queue: FrameQueue;
  reply: Reply;
  /** The headers for the client. */
  headers(withoutLength: boolean): string[];
}

/** Reads one response from its server, eagerly, and hands it to the queue or straight to the client. */
export class ResponseRelay {
  private readonly exchange: Exchange;
  private format: Format | undefined;
  /** The content type says that it is a stream. */
  private readonly declared: boolean;
  private framer?: Framer;
  private codec?: Codec;
  private inflater?: Transform;
  /** What came in this turn of the event loop. It is framed and written together. */
  private chunks: Buffer[] = [];
  /** The head, while response barriers wait to see whether they match. */
  private undecided?: { head: Piece; timer?: NodeJS.Timeout };
  private over = false;

  constructor(
    private readonly upstream: Received,
    private readonly parts: ResponseParts,
  ) {
    const exchange = (this.exchange = parts.queue.exchange);
    exchange.status = upstream.statusCode;
    exchange.responseHeaders = upstream.headers;
    exchange.responseBody.encoding = upstream.headers['content-encoding'];
    exchange.asset ||= isAsset(exchange);
    this.format = formatOf(exchange, this.session.host.formats);
    this.declared = this.format?.shape === 'stream';

    upstream.on('data', (chunk: Buffer) => {
      if (this.chunks.push(chunk) === 1 && this.framer) process.nextTick(this.flush);
    });
    upstream.on('end', () => this.finish(true));
    // What came before the server died is still delivered. The error that follows says no more than this event.
    upstream.on('aborted', () => this.finish(false)).on('error', () => {});
    parts.reply.onDrain = parts.queue.onRoom = () => {
      if (this.congested) return;
      this.inflater?.resume();
      upstream.resume();
    };
    // By then, the part of the body that came with the head has been read.
    process.nextTick(this.flush);
  }

  private get session(): Session {
    return this.parts.current.session;
  }

  /** The connection to the server has failed. It may have answered in full first, as when it refuses an upload. */
  lose(): void {
    if (!this.upstream.complete) this.finish(false);
  }

  private finish(clean: boolean): void {
    if (this.over) return;
    // `read` passes whatever backpressure had kept buffered to the data listener.
    if (!clean) while (this.upstream.read() !== null);
    this.flush();
    if (this.over) return;
    this.over = true;
    if (this.inflater)
      this.inflater
        .on('end', () => this.conclude(clean))
        .resume()
        .end();
    else this.conclude(clean);
  }

  /** Nothing more of it is wanted. */
  abandon(): void {
    this.over = true;
    clearTimeout(this.undecided?.timer);
    this.undecided = undefined;
    this.inflater?.destroy();
    this.upstream.resume();
    this.session.journal.keep(this.exchange.responseBody);
  }

  private readonly flush = (): void => {
    const { chunks, exchange, upstream } = this;
    this.chunks = [];
    if (this.over) return;
    if (!this.declared) {
      for (const chunk of chunks) exchange.responseBody.add(chunk);
      exchange.responseBody.complete = this.complete;
    }
    const framer = (this.framer ??= this.start(chunks.length));
    if (this.undecided && !this.undecided.timer) this.awaitBody();
    if (!this.codec) framer.feed(chunks);
    else for (const chunk of chunks) if (!this.inflaterFor(chunk).write(chunk)) upstream.pause();
    if (this.congested) upstream.pause();
  };

  /** Only a slow client holds the server back, or a stall that plays one. A barrier never does. */
  private get congested(): boolean {
    return this.parts.reply.congested || this.parts.queue.full;
  }

  get complete(): boolean {
    return this.upstream.complete && this.upstream.readableLength === 0;
  }

  private start(chunkCount: number): Framer {
    const { exchange, upstream, session } = this;
    const { queue, reply } = this.parts;
    const encoded = isEncoded(upstream.headers['content-encoding']);
    const wanted = this.format !== undefined && session.barriers.wants(queue);
    const whole = this.complete && (chunkCount <= 1 || encoded);
    const certain = this.declared || this.format?.shape === 'body';
    if (!certain && !wanted && (whole || (encoded && exchange.asset))) this.format = undefined;
    if (encoded && this.format) this.codec = codecOf(upstream.headers['content-encoding']);
    if (encoded && !this.codec) this.format = undefined;
    exchange.opaque = encoded && !this.codec;
    if (this.format?.shape !== 'unproven') exchange.format = this.format;

    const hasLength = upstream.headers['content-length'] !== undefined;
    const withoutLength = hasLength && this.format !== undefined && (wanted || encoded);
    exchange.fixedLength = hasLength && !withoutLength;
    const sendHead = (): void =>
      reply.head(
        upstream.statusCode!,
        upstream.statusMessage,
        this.parts.headers(withoutLength),
        this.codec?.deflater(),
      );
    const watched = session.barriers.addressedTo(exchange, 'response').length > 0;
    if (queue.clear && !watched) sendHead();
    else {
      const head = Piece.ofAct(sendHead);
      queue.add(head);
      if (watched) {
        head.holds++;
        this.undecided = { head };
        this.awaitBody();
      }
      session.progressed(exchange);
    }
    return new Framer(this.format, queue, this.parts.current, {
      write: (bytes) => (upstream.complete ? reply.send(bytes) : reply.sendNow(bytes)),
      complete: () => this.complete,
      onLines: () => {
        this.awaitBody();
        this.session.progressed(exchange);
      },
    });
  }

  /** A document is held with its whole body, so that `json` can match it and `split` can divide it. */
  private awaitBody(): void {
    const { undecided, exchange } = this;
    if (!undecided) return;
    if (this.declared) return this.decide();
    const barriers = this.session.barriers.addressedTo(exchange, 'response');
    const readers = barriers.filter(({ matcher }) => matcher.readsContent);
    const readsBody = readers.length > 0;
    // A long poll may send its headers at once, and its answer much later.
    const silent = exchange.responseBody.size === 0 && readers.some(({ matcher }) => matcher.match.url !== undefined);
    if (readsBody && (!exchange.streams || silent)) return;
    clearTimeout(undecided.timer);
    const patience = exchange.streams && !readsBody ? PATIENCE_MS.short : PATIENCE_MS.long;
    undecided.timer = setTimeout(() => setImmediate(() => this.decide()), patience);
  }

  private decide(): void {
    if (!this.undecided) return;
    const { head, timer } = this.undecided;
    const { session } = this;
    const { queue } = this.parts;
    this.undecided = undefined;
    clearTimeout(timer);
    session.barriers.offer('response', this.exchange, () => new QueueHold(queue, head, session.now()));
    head.holds--;
    queue.pump();
  }

  private inflaterFor(first: Buffer): Transform {
    if (this.inflater) return this.inflater;
    const inflater = this.codec!.inflater(first);
    inflater.on('data', (bytes: Buffer) => {
      this.framer!.feed([bytes]);
      if (this.congested && !this.over) inflater.pause();
    });
    inflater.on('drain', () => this.parts.reply.onDrain?.());
    inflater.on('error', (error) => {
      this.exchange.error = `its body cannot be decoded: ${error.message}`;
      this.over = true;
      this.upstream.destroy();
      this.conclude(false);
    });
    return (this.inflater = inflater);
  }

  private conclude(clean: boolean): void {
    const { exchange, upstream, session } = this;
    const { queue, reply } = this.parts;
    exchange.responseBody.complete = clean;
    session.journal.keep(exchange.responseBody);
    this.framer!.end(clean);
    queue.finish(() => (clean ? reply.end(upstream.rawTrailers) : reply.die()));
    this.decide();
    session.progressed(exchange);
  }
}
