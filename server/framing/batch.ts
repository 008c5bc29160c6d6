import type { Exchange } from '../model/exchange.js';
import type { Format } from '../model/format.js';
import { Frame, type Direction } from '../model/frame.js';

/** Whole frames that arrived together, kept as their bytes: an object for each would cost more than the frame. */
export class Batch {
  constructor(
    readonly exchange: Exchange,
    readonly from: Direction,
    readonly format: Format,
    readonly bytes: Buffer,
    readonly atMs: number,
    private readonly first = false,
  ) {}

  /** Every byte of it, fillers too. */
  frames(): Frame[] {
    const ends = this.format.splitter?.().ends(this.bytes) ?? [];
    // The last line of a stream needs no line end.
    if (ends.at(-1) !== this.bytes.length) ends.push(this.bytes.length);
    let start = 0;
    return ends.map((end) => {
      const frame = new Frame(this.bytes.subarray(start, end), this.format, this.first && start === 0);
      start = end;
      return frame;
    });
  }
}
