import type { Fields, Format, Head, Splitter } from '../../model/format.js';
import { keysOf, namedByJson } from '../fields.js';
import { endingWith } from '../splitters.js';

/**
 * `multipart/mixed`, as GraphQL's `@defer` and subscriptions use it. A client reads a part once it has the boundary
 * behind it. That boundary belongs to the part that it was sent with: this one, or with a late server the next. The
 * `--` that closes the last boundary is a frame of its own.
 */
export const multipart = withBoundary('-');

function withBoundary(boundary: string): Format {
  const mark = `\n--${boundary}`;
  return {
    name: 'multipart',
    applies: ({ type }) => type === 'multipart/mixed',
    tunedTo: (head) => withBoundary(boundaryOf(head)),
    shape: 'body',
    openEnded: true,
    splitter: () => new PartSplitter(mark),
    read: (bytes, first) => readPart(bytes.toString(), mark, first),
    isLast: ({ text, json }) => text === '--' || keysOf(json).hasNext === false,
  };
}

/** GraphQL clients take a missing boundary for `-`. */
function boundaryOf({ headers }: Head): string {
  const [, quoted, bare] = /;\s*boundary=(?:"([^"]+)"|([^;\s]+))/i.exec(headers['content-type'] ?? '') ?? [];
  return quoted ?? bare ?? '-';
}

function readPart(frame: string, mark: string, first: boolean): Fields {
  const opening = mark.trim();
  const leads = frame.trimStart().startsWith(opening);
  if (first && !leads) return {};
  const text = leads ? frame.trimStart().slice(opening.length) : frame;
  if (text.startsWith('--')) return { data: '--' };
  const part = text.endsWith(mark) ? text.slice(0, -mark.length) : text;
  const blank = /\n\r?\n/.exec(part);
  return blank ? namedByJson(part.slice(blank.index + blank[0].length).replace(/\r?\n?$/, '')) : {};
}

/** Only what arrives together shows whose a boundary is, so `ends` takes the whole of what `lastEnd` has cut off. */
class PartSplitter implements Splitter {
  private readonly boundaries: Splitter;
  /** The frame under way. */
  private open = '';
  private hasParts = false;
  /** The server has been seen to send a boundary with no part behind it. */
  private prompt = false;

  constructor(private readonly mark: string) {
    // The first boundary needs no line end before it.
    this.boundaries = endingWith(mark, '\n');
  }

  lastEnd(chunk: Buffer): number {
    const text = chunk.toString('latin1');
    const last = this.boundaries.ends(chunk).at(-1) ?? 0;
    const [before, behind] = [this.open + text.slice(0, last), text.slice(last)];
    const leads = last > 0 && before.trim() === this.mark.trim();
    this.hasParts ||= last > 0 && !leads;
    this.prompt ||= last > 0 && this.hasParts && behind.trim() === '';
    const cut = leads && behind.trim() !== '' ? 0 : last;
    this.open = cut > 0 ? behind : this.open + text;
    if (this.prompt || !/[}\]]\s*$/.test(text.slice(-8)) || !this.isWhole(this.open)) return cut;
    [this.open, this.hasParts] = ['', true];
    return chunk.length;
  }

  ends(batch: Buffer): number[] {
    const text = batch.toString('latin1');
    const ends = this.boundaries.ends(batch);
    const startOf = (end: number): number => end - this.mark.length - Number(text[end - this.mark.length - 1] === '\r');
    const leads = text.slice(0, ends[0] ?? 0).trim() === this.mark.trim();
    const late = this.isWhole(text.slice(ends.at(-1)));
    // A frame with a boundary at both ends could not be dropped.
    return ends
      .slice(Number(leads))
      .flatMap((end, index) => (late ? startOf(end) : leads && index === 0 ? [startOf(end), end] : end));
  }

  private isWhole(part: string): boolean {
    return readPart(part, this.mark, false).json !== undefined;
  }
}
