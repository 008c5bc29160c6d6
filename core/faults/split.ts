import type { Point } from '../calm/points.js';
import { isData, together, type Fault } from './fault.js';

const [CR, LF] = [13, 10];

export const split: Fault = {
  summary: 'deliver in parts, divided inside each kind of character, line and line end',
  kinds: ['frame', 'response'],
  traits: () => ({}),
  keepsOrder: true,

  // One reader parses all frames of a stream. A whole body is the browser's to parse, unless it has lines.
  plan({ points }) {
    const isDivisible = ({ kind, stage, wide, request: { status, stream, answer = '', resource } }: Point): boolean =>
      kind === 'frame'
        ? status !== 101 && resource === 'data' && (wide === true || stage === 'midway' || stage === 'end')
        : kind === 'response' && !stream && /\n.*\n|[^ -~\s]/.test(answer);
    return together(points.filter((point) => isDivisible(point) && (point.kind === 'frame' || isData(point))));
  },

  inWords: (delivery) => `splitting ${delivery}`,

  async play(stage) {
    for (const offset of splitOffsets(await stage.bytes())) await stage.split(offset);
    await stage.release();
  },
};

/** Each boundary at which a reader can go wrong: in a field's name, in the data, in each width of character, in each line end. */
export function splitOffsets(bytes: Uint8Array): number[] {
  const after = (is: (byte: number, index: number) => boolean): number => bytes.findIndex(is) + 1;
  const characters = [2, 3, 4].flatMap((width) => {
    const lead = after((byte) => Math.clz32(~byte << 24) === width);
    return lead > 0 ? Array.from({ length: width - 1 }, (_, index) => lead + index) : [];
  });
  const lineEnd = after((byte) => byte === LF || byte === CR);
  const between = [after((byte) => byte === CR), after((byte) => byte === LF)];
  const all = [2, bytes.length >> 1, ...characters, lineEnd - 1, ...between, bytes.length - 1];
  return [...new Set(all)].filter((offset) => offset > 0 && offset < bytes.length).sort((a, b) => a - b);
}
