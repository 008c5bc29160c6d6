import type { Exchange, Link } from '../../model/exchange.js';
import type { Direction, Frame } from '../../model/frame.js';
import { Piece } from './piece.js';

/** A link as transports make it, with the queues that the model knows nothing of. */
export interface QueuedLink extends Link {
  /** One for a response, two for a WebSocket. */
  readonly queues: FrameQueue[];
  /** Ends a stream cleanly, without this piece or anything behind it. */
  end(queue: FrameQueue, piece: Piece): void;
}

export const linkOf = (exchange: Exchange): QueuedLink | undefined => exchange.link as QueuedLink | undefined;

/** Where a queue's bytes go. */
export interface Sink {
  write(piece: Piece, start: number, end: number): void;
  /** Sends what was written, as one burst. */
  commit(): void;
}

/** What a queue tells the rest of the gateway. */
export interface QueueOwner {
  /** The queue has grown or shrunk by this many bytes. */
  account(queue: FrameQueue, bytes: number): void;
  delivered(exchange: Exchange, from: Direction, frames: () => Frame[]): void;
  changed(): void;
}

/**
 * One direction of one connection, in order. The upstream is read eagerly into it, its end or death included:
 * pausing the upstream instead would lose frames when it dies behind a held one.
 */
export class FrameQueue {
  /** Nothing more will arrive. */
  finished = false;
  /** Called whenever the last piece has gone out. */
  onClear: (() => void) | undefined;
  /** Called when it may have stopped being `full`. */
  onRoom: (() => void) | undefined;
  private blocks = 0;
  private pieces: Piece[] = [];
  private stalls = 0;
  private closed = false;

  constructor(
    readonly exchange: Exchange,
    readonly from: Direction,
    private readonly sink: Sink,
    private readonly current: { readonly session: QueueOwner },
  ) {}

  private get owner(): QueueOwner {
    return this.current.session;
  }

  /** Nothing is in the way, so bytes may go straight to the sink. */
  get clear(): boolean {
    return this.pieces.length === 0 && this.stalls === 0 && !this.closed;
  }

  /** Its sender must not be read, so that the sender's own buffers fill. */
  get full(): boolean {
    return this.blocks > 0 && !this.closed;
  }

  get queued(): readonly Piece[] {
    return this.pieces;
  }

  /** Adds without delivering, so that barriers can look first. Call `pump` after. */
  add(piece: Piece): void {
    if (this.closed) {
      piece.state = 'discarded';
      return;
    }
    this.pieces.push(piece);
    this.owner.account(this, piece.bytes.length);
  }

  /** Queues the stream's end or death behind all that it has sent. */
  finish(act: () => void): void {
    if (this.finished) return;
    this.finished = true;
    this.add(Piece.ofAct(act));
    this.pump();
    this.owner.changed();
  }

  /** Delivers up to the first piece that is held. */
  pump(): void {
    if (this.stalls > 0 || this.closed) return;
    const blocked = this.pieces.findIndex((piece) => piece.holds > 0);
    const free = this.pieces.splice(0, blocked < 0 ? this.pieces.length : blocked);
    const frames: Frame[] = [];
    let size = 0;
    for (const piece of free) {
      piece.state = 'delivered';
      size += piece.bytes.length;
      if (piece.frame) frames.push(piece.frame);
      if (piece.act) {
        this.sink.commit();
        piece.act();
      } else if (piece.frame || piece.bytes.length > 0) this.send(piece, piece.bytes.length);
    }
    const held = this.pieces[0];
    if (held?.holds === 1 && held.allowed > held.sent) this.send(held, held.allowed);
    this.sink.commit();
    this.owner.account(this, -size);
    if (frames.length > 0) this.owner.delivered(this.exchange, this.from, () => frames);
    if (this.clear) this.onClear?.();
  }

  remove(piece: Piece): void {
    if (piece.state === 'queued') this.discard(this.pieces.splice(this.pieces.indexOf(piece), 1));
  }

  /** Puts another ending in the place of this piece and all behind it. */
  finishAt(piece: Piece, act: () => void): void {
    if (piece.state === 'discarded') return;
    if (this.pieces.includes(piece)) this.discard(this.pieces.splice(this.pieces.indexOf(piece)));
    this.finished = false;
    this.finish(act);
  }

  /** The pieces behind this one. */
  behind(piece: Piece): Piece[] {
    return piece.state === 'queued' ? this.pieces.slice(this.pieces.indexOf(piece) + 1) : [];
  }

  /** The next frame behind this piece. */
  next(piece: Piece): Piece | undefined {
    return this.pieces.find((other) => other.order > piece.order && other.counts);
  }

  /** Delivers nothing until the returned function is called. */
  stall(backpressure = false): () => void {
    this.stalls++;
    this.blocks += Number(backpressure);
    return () => {
      this.stalls--;
      this.blocks -= Number(backpressure);
      this.pump();
      if (backpressure) this.onRoom?.();
    };
  }

  /** Discards what is queued and all that comes later. */
  close(): void {
    if (this.closed) return;
    this.closed = this.finished = true;
    this.discard(this.pieces.splice(0));
    if (this.blocks > 0) this.onRoom?.();
    this.owner.changed();
  }

  private discard(pieces: Piece[]): void {
    for (const piece of pieces) {
      piece.state = 'discarded';
      this.owner.account(this, -piece.bytes.length);
    }
  }

  private send(piece: Piece, end: number): void {
    this.sink.write(piece, piece.sent, end);
    piece.sent = end;
  }
}
