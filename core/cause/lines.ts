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

/** How many lines the terminal and the picture name. */
export const SHOWN_LINES = 3;
/** A slice that ends this soon after a delivery left the gateway was taken before the page had it. */
const TRANSIT_MS = 2;
/** What each further sign adds to a function's share. */
const SIGN = 1.25;
/** An assignment that is no declaration. */
const STORES = /^(?!\s*(const|let|var)\b).*[\w\])] [-+|?]{0,2}= /;

/** It only says when something else will run. */
const SCHEDULES = /\b(set|clear)(Timeout|Interval)\(/;

export function nameOf({ file, line }: SourceLine): string {
  return `${file}:${line}`;
}

/**
 * One line of each function that ran in a span, best first. What runs only then says more than what runs all the time,
 * as rendering does. So does a function that sent the request, and one that stores something, as one side of any race does.
 */
export function linesIn(
  { slices, lines, files }: Profile,
  [fromMs, toMs]: Span,
  sender: SourceLine[],
  isLate: boolean,
): SourceLine[] {
  const isThen = (index: number): boolean => slices[index]![0] <= toMs && fromMs + TRANSIT_MS <= slices[index]![1];
  const functions = [...groupBy(lines, ({ file, head }) => `${file}:${head}`).values()].flatMap((own) => {
    const text = files[own[0]!.file]!.text.split('\n');
    const is = (kind: RegExp, { line }: SourceLine): boolean => kind.test(text[line - 1]?.slice(0, 200) ?? '');
    const then = own.flatMap((one) => {
      // What runs again and again, as a poll does, gains little from a long span.
      const share = Math.sqrt(one.ran.filter(isThen).length) / one.ran.length;
      return share > 0 ? { ...one, share: is(SCHEDULES, one) ? share / SIGN ** 4 : share } : [];
    });
    const isHead = ({ line, head }: (typeof lines)[number]): number => Number(line === head);
    const [best] = then.sort((a, b) => b.share - a.share || isHead(a) - isHead(b) || a.line - b.line);
    const hasSent = own.some((one) => sender.some((frame) => nameOf(frame) === nameOf(one)));
    if (!best) return [];
    const stores = then.some((one) => one.line !== one.head && is(STORES, one) && !is(SCHEDULES, one));
    return { ...best, score: best.share * SIGN ** (Number(hasSent) + Number(stores)), size: then.length, hasSent };
  });
  const known = functions.filter(({ file }) => files[file]!.inProject);
  const ranked = (known.length > 0 ? known : functions).sort((a, b) => b.score - a.score || b.size - a.size);
  // The function that awaited a late answer is where a check for staleness belongs, however much it then calls.
  const awaiting = ranked.findIndex(({ hasSent }) => hasSent);
  if (isLate && awaiting >= SHOWN_LINES) ranked.splice(SHOWN_LINES - 1, 0, ...ranked.splice(awaiting, 1));
  return ranked.map(({ file, line }) => ({ file, line }));
}

/** The stack that sent a request, without the helpers at its top that send other requests too. */
export function senderOf({ senders }: Profile, { at, atMs }: TraceEvent<'request'>): SourceLine[] {
  const same = senders.filter(({ method, url }) => method === at.method && url === at.url);
  const frames = same.sort((a, b) => Math.abs(a.atMs - atMs) - Math.abs(b.atMs - atMs))[0]?.frames ?? [];
  const shared = new Set(senders.flatMap((one) => (same.includes(one) ? [] : one.frames.map(nameOf))));
  const own = frames.findIndex((frame) => !shared.has(nameOf(frame)));
  return frames.slice(Math.max(0, own));
}
