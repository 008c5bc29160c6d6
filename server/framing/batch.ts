import type { Exchange } from '../model/exchange.js';
import { Frame, type Direction, type Format } from './frame.js';
import { SseSplitter } from './sse.js';

export interface Splitter {
  /** The offsets in `chunk` just past each frame that it completes. */
  ends(chunk: Buffer): number[];
  /** The last of those, or 0. */
  lastEnd(chunk: Buffer): number;
}

const lines: Splitter = {
  lastEnd: (chunk) => chunk.lastIndexOf(10) + 1,
  ends(chunk) {
    const ends: number[] = [];
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) ends.push(at + 1);
    return ends;
  },
};

const whole: Splitter = { ends: (chunk) => [chunk.length], lastEnd: (chunk) => chunk.length };

export function splitterOf(format: Format): Splitter {
  if (format === 'sse') return new SseSplitter();
  return format === 'lines' ? lines : whole;
}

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
    const ends = splitterOf(this.format).ends(this.bytes);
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
