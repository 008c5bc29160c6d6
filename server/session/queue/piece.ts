import type { Frame } from '../../model/frame.js';

const NOTHING = Buffer.alloc(0);
let lastOrder = 0;

/** One place in a queue: a frame, bytes that are no frame, or an act such as sending the head or ending the stream. */
export class Piece {
  /** Arrival order across all streams. */
  readonly order = ++lastOrder;
  /** How many holds keep it, and all behind it, in the queue. */
  holds = 0;
  /** The bytes of it that are already out. */
  sent = 0;
  /** The bytes of it that may go out although it is held. */
  allowed = 0;
  state: 'queued' | 'delivered' | 'discarded' = 'queued';

  private constructor(
    readonly bytes: Buffer,
    readonly frame?: Frame,
    readonly act?: () => void,
    /** A WebSocket message that isn't text. */
    readonly binary = false,
  ) {}

  static ofFrame(frame: Frame, binary = false): Piece {
    return new Piece(frame.bytes, frame, undefined, binary);
  }

  static ofBytes(bytes: Buffer = NOTHING): Piece {
    return new Piece(bytes);
  }

  static ofAct(act: () => void): Piece {
    return new Piece(NOTHING, undefined, act);
  }

  /** A frame that the page's code would see. */
  get counts(): boolean {
    return this.frame !== undefined && !this.frame.filler;
  }
}
