import { diffWordsWithSpace } from 'diff';
import { comparisonOf, type Comparison } from '../../fixtures/playwright/comparison.js';
import type { Check } from '../../fixtures/record.js';
import { scrub } from '../door.js';

/** How much is kept of text that both values have, on each side of a difference, and of a difference itself. */
const CONTEXT = 40;
const MARKED = 140;
const MOST_PARTS = 9;

export interface Part {
  text: string;
  /** The other value lacks it. */
  marked: boolean;
}

/** A failed check's two values, short, with what sets them apart marked. */
export interface Difference {
  rule: Comparison['rule'];
  expected: Part[];
  received: Part[];
}

export const EXPECTED = { equal: 'Expected', contain: 'Expected in it', lack: 'Not expected' } as const;

export function differenceOf({ expected, received, message = '' }: Check): Difference | undefined {
  const given = expected !== undefined && received !== undefined;
  const values: Comparison | undefined = given ? { rule: 'equal', expected, received } : comparisonOf(message);
  if (!values) return undefined;
  const [wanted, got] = marked(values.rule, oneLine(values.expected), oneLine(values.received));
  return { rule: values.rule, expected: shortened(wanted), received: shortened(got) };
}

function oneLine(text: string): string {
  // A mark in the middle of a secret would hide it from the door.
  return scrub(text)
    .replace(/,?\n\s*(?=[\]}])|(?<=[[{])\n\s*/g, '')
    .replace(/\s*\n\s*/g, ' ');
}

function marked(rule: Comparison['rule'], expected: string, received: string): [Part[], Part[]] {
  const whole = (text: string, isMarked = true): Part[] => [{ text, marked: isMarked }];
  if (rule === 'contain') return [whole(expected), whole(received, false)];
  if (rule === 'lack') {
    const [at, length] = find(expected, received);
    const pieces = [received.slice(0, at), received.slice(at, at + length), received.slice(at + length)];
    return [whole(expected, false), pieces.map((text, index) => ({ text, marked: index === 1 }))];
  }
  const changes = diffWordsWithSpace(expected, received, { maxEditLength: 400 });
  if (!changes) return [whole(expected), whole(received)];
  const partsOf = (own: 'removed' | 'added', other: 'removed' | 'added'): Part[] =>
    joined(changes.filter((change) => !change[other]).map((change) => ({ text: change.value, marked: change[own] })));
  return [partsOf('removed', 'added'), partsOf('added', 'removed')];
}

/** Where a text, or a pattern of plain words, is. Any other pattern is not run: results may be anybody's. */
function find(needle: string, text: string): [at: number, length: number] {
  const words = /^\/([\w ,'-]+)\/[a-z]*$/.exec(needle)?.[1] ?? needle;
  const at = text.includes(words) ? text.indexOf(words) : text.toLowerCase().indexOf(words.toLowerCase());
  return at < 0 ? [0, 0] : [at, words.length];
}

/** Marked words with only spaces or punctuation between them read as one mark. */
function joined(parts: Part[]): Part[] {
  const all: Part[] = [];
  for (const [index, { text, marked: isMarked }] of parts.entries()) {
    const last = all.at(-1);
    const bridges = last?.marked && parts[index + 1]?.marked && !/[\p{L}\p{N}]/u.test(text);
    if (last && (bridges || last.marked === isMarked)) last.text += text;
    else all.push({ text, marked: isMarked });
  }
  return all;
}

function shortened(all: Part[]): Part[] {
  const parts = all.filter(({ text }) => text !== '');
  const kept = parts.slice(0, MOST_PARTS).map(({ text, marked: isMarked }, index) => {
    const isWhole = isMarked || parts.length === 1;
    const head = isWhole ? MARKED / 2 : index > 0 ? CONTEXT : 0;
    const tail = isWhole ? MARKED / 2 : index < parts.length - 1 ? CONTEXT : 0;
    const short = text.length > head + tail + 10 ? `${text.slice(0, head)}…${text.slice(text.length - tail)}` : text;
    return { text: short, marked: isMarked };
  });
  return parts.length > MOST_PARTS ? [...kept, { text: '…', marked: false }] : kept;
}
