// Which lines of the app had a hand in a moment of a run.
import { groupBy, type TraceEvent } from '../trace/trace.js';

export interface SourceLine {
  file: string;
  line: number;
}

export type Span = [fromMs: number, toMs: number];

/** What ran in the pages of one run, and when. It has no line of a library, and nothing in it is scrubbed. */
export interface Profile {
  /** The short times in which something ran. */
  slices: Span[];
  /** `head` is the first line of its function, and `ran` has indexes of slices. */
  lines: (SourceLine & { head: number; ran: number[] })[];
  /** The stack of each request of a script, and of each error, the innermost frame first. */
  senders: { method: string; url: string; atMs: number; frames: SourceLine[] }[];
  errors: { atMs: number; frames: SourceLine[] }[];
  files: Record<string, { text: string; inProject: boolean }>;
}

/** Having sent the request counts as much as this share of a line's runs. */
const SENT_IT = 0.5;

export function nameOf({ file, line }: SourceLine): string {
  return `${file}:${line}`;
}

/**
 * One line of each function that ran in `spans`, best first. What runs only then says more than what runs all the time,
 * as rendering does. A function that sent the request and went on with its answer says most.
 */
export function linesIn({ slices, lines, files }: Profile, spans: Span[], sender: SourceLine[]): SourceLine[] {
  const isThen = (index: number): boolean =>
    spans.some(([from, to]) => slices[index]![0] <= to && from <= slices[index]![1]);
  const functions = [...groupBy(lines, ({ file, head }) => `${file}:${head}`).values()].flatMap((own) => {
    const then = own.flatMap((one) => {
      const share = one.ran.filter(isThen).length / one.ran.length;
      return share > 0 ? { ...one, share } : [];
    });
    const isHead = ({ line, head }: (typeof lines)[number]): number => Number(line === head);
    const [best] = then.sort((a, b) => b.share - a.share || isHead(a) - isHead(b) || a.line - b.line);
    const hasSent = own.some((one) => sender.some((frame) => nameOf(frame) === nameOf(one)));
    return best ? { ...best, score: best.share + (hasSent ? SENT_IT : 0), size: then.length } : [];
  });
  const known = functions.filter(({ file }) => files[file]!.inProject);
  return (known.length > 0 ? known : functions)
    .sort((a, b) => b.score - a.score || b.size - a.size)
    .map(({ file, line }) => ({ file, line }));
}

/** The stack that sent a request, without the helpers at its top that send other requests too. */
export function senderOf({ senders }: Profile, { at, atMs }: TraceEvent<'request'>): SourceLine[] {
  const same = senders.filter(({ method, url }) => method === at.method && url === at.url);
  const [{ frames = [] } = {}] = same.sort((a, b) => Math.abs(a.atMs - atMs) - Math.abs(b.atMs - atMs));
  const shared = new Set(senders.flatMap((one) => (same.includes(one) ? [] : one.frames.map(nameOf))));
  const own = frames.findIndex((frame) => !shared.has(nameOf(frame)));
  return frames.slice(Math.max(0, own));
}
