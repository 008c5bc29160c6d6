import type { Splitter } from '../model/format.js';

const NOTHING: Buffer = Buffer.alloc(0);

/** Frames that each end with `mark`. `before` counts as having come ahead of the first. */
export function endingWith(mark: string, before = ''): Splitter {
  const wanted = Buffer.from(mark);
  let tail: Buffer = Buffer.from(before);
  return {
    ends(chunk) {
      const bytes = tail.length > 0 ? Buffer.concat([tail, chunk]) : chunk;
      const ends: number[] = [];
      let from = 0;
      for (let at; (at = bytes.indexOf(wanted, from)) >= 0; ends.push(from - tail.length)) from = at + wanted.length;
      tail = bytes.subarray(Math.max(from, bytes.length - wanted.length + 1));
      return ends;
    },
  };
}

/** Frames whose first bytes say how long they are. `lengthOf` returns undefined until it has enough of them. */
export function measuredBy(lengthOf: (start: Buffer) => number | undefined): Splitter {
  /** The start of a frame of unknown length, or else how much of a frame is still to come. */
  let start = NOTHING;
  let owed = 0;
  return {
    ends(chunk) {
      const ends: number[] = [];
      for (let at = 0; at < chunk.length;) {
        if (owed === 0) {
          const bytes = start.length > 0 ? Buffer.concat([start, chunk]) : chunk.subarray(at);
          const length = lengthOf(bytes);
          owed = length === undefined ? 0 : Math.max(length - start.length, 1);
          start = length === undefined ? bytes : NOTHING;
          if (length === undefined) break;
        }
        const taken = Math.min(owed, chunk.length - at);
        at += taken;
        owed -= taken;
        if (owed === 0) ends.push(at);
      }
      return ends;
    },
  };
}
