import type { Frame } from '../../model/frame.js';
import { HoldframeError } from '../../model/errors.js';
import type { TimelineEvent } from '../../model/timeline.js';
import { joined } from '../../model/content.js';
import { frameEntry, requestEntry, responseEntry, type Entry } from '../../model/entry.js';
import { POINTS, type Exchange } from '../../model/exchange.js';
import type { Piece } from '../queue/piece.js';
import { linkOf, type FrameQueue, type QueuedLink } from '../queue/queue.js';
import { frameLabel } from '../timeline-writer.js';
import type { SplitAt } from './types.js';

/** One thing that one barrier holds. */
export abstract class Hold {
  /** Kept here, because an exchange forgets its link when it closes. */
  readonly link: QueuedLink | undefined;
  abstract readonly label: string;
  abstract readonly direction: TimelineEvent['direction'];

  constructor(readonly exchange: Exchange) {
    this.link = linkOf(exchange);
    exchange.holds++;
  }

  abstract entry(): Entry;

  /** Stops holding. Nothing moves until `flow`, so that several holds can go in one burst. */
  letGo(): void {
    this.exchange.holds--;
  }

  /** Moves what is no longer held. Returns whether this was delivered. */
  abstract flow(): boolean;

  /** Lets a first part go, and returns whether that was delivered. */
  split?(at: SplitAt): boolean;
}

/** What keeps a request from its server, or a backend at its point. */
export interface Gate {
  holds: number;
  /** Goes on unless it is still held. Returns whether it did. */
  proceed(): boolean;
  /** A request's body as far as it has come, and how much of it may go out although it is held. */
  upload?: { chunks: Buffer[]; allowed?: number; sent?: number };
}

export class RequestHold extends Hold {
  readonly label = this.exchange.label;
  readonly direction: 'point' | 'to-server' = this.exchange.service === POINTS ? 'point' : 'to-server';

  constructor(
    exchange: Exchange,
    private readonly gate: Gate,
  ) {
    super(exchange);
    gate.holds++;
  }

  entry(): Entry {
    const entry = requestEntry(this.exchange);
    return this.direction === 'point' ? Object.assign(entry, { service: 'app' }) : entry;
  }

  override letGo(): void {
    super.letGo();
    this.gate.holds--;
  }

  flow(): boolean {
    return this.gate.proceed();
  }

  override split(at: SplitAt): boolean {
    const { upload } = this.gate;
    if (!upload) return false;
    upload.allowed = offsetIn(Buffer.concat(upload.chunks), at, (upload.allowed ?? -1) + 1, this.exchange);
    this.gate.proceed();
    return upload.sent === upload.allowed;
  }
}

/** Holds a frame, or a response at its head, and so all that is behind it in its queue. */
export class QueueHold extends Hold {
  readonly direction;
  private readonly caught: Piece;
  private readonly sentBytes: Buffer[] = [];

  constructor(
    readonly queue: FrameQueue,
    /** Where the queue is blocked. A split moves it from a response's head into its body. */
    public piece: Piece,
    private readonly atMs: number,
  ) {
    super(queue.exchange);
    this.direction = queue.from === 'client' ? ('to-server' as const) : ('to-client' as const);
    this.caught = piece;
    piece.holds++;
  }

  get frame(): Frame | undefined {
    return this.caught.frame;
  }

  get label(): string {
    const { frame } = this;
    return frame ? frameLabel(this.exchange, frame) : `response to ${this.exchange.label}`;
  }

  entry(): Entry {
    const { exchange, queue, caught, atMs } = this;
    return caught.frame ? frameEntry(exchange, queue.from, caught.frame, atMs) : responseEntry(exchange, atMs);
  }

  override letGo(): void {
    super.letGo();
    this.piece.holds--;
  }

  flow(): boolean {
    this.queue.pump();
    return this.piece.state === 'delivered';
  }

  override split(at: SplitAt): boolean {
    const { queue, caught, exchange } = this;
    if (this.piece.state !== 'queued') return false;
    const pieces = caught.frame ? [caught] : queue.queued.filter(({ bytes }) => bytes.length > 0);
    // The offset counts from the start of the body, though an earlier split may have sent whole pieces of it.
    const before = this.sentBytes.reduce((sum, bytes) => sum + bytes.length, 0);
    const bytes = joined([...this.sentBytes, ...pieces.map((piece) => piece.bytes)]);
    const least = before + (pieces[0]?.sent ?? 0) + (this.piece.act ? 0 : 1);
    let left = offsetIn(bytes, at, least, exchange) - before;
    while (left >= pieces[0]!.bytes.length) {
      this.sentBytes.push(pieces[0]!.bytes);
      left -= pieces.shift()!.bytes.length;
    }
    this.piece.holds--;
    this.piece = pieces[0]!;
    this.piece.holds++;
    this.piece.allowed = left;
    queue.pump();
    return queue.queued[0] === this.piece && this.piece.sent === left;
  }
}

function offsetIn(bytes: Buffer, at: SplitAt, least: number, { label }: Exchange): number {
  const offset = typeof at === 'function' ? at(bytes) : at;
  if (Number.isInteger(offset) && offset >= least && offset < bytes.length) return offset;
  const range = least < bytes.length ? `Use a whole number from ${least} to ${bytes.length - 1}` : 'Use release()';
  throw new HoldframeError(
    `split() at ${String(offset)} would not divide the ${bytes.length} bytes held on ${label}. ${range}.`,
  );
}
