import type { Measure } from '../calm/tally.js';
import { quoted } from '../trace/text.js';
import type { Box, Fact, Moment } from '../trace/trace.js';

/** Those that say best what the user saw come first. */
export const ORACLES = ['ending', 'flicker', 'writes', 'reload', 'assertion', 'errors'] as const;
export type Oracle = (typeof ORACLES)[number];

/** What a violation is about. It has no text of the page but that of the thing itself. */
export interface Subject {
  /** What went wrong with it, such as `vanished` or `busy`. */
  symptom: string;
  /** That of a fact, or else an assertion, a write or an error. */
  text: string;
  /** Where on the page, or in the spec. */
  place?: string;
  kind?: Fact['kind'];
  of?: string;
  within?: string;
  tab?: number;
  moment?: Moment;
  measure?: Measure;
  /** How many calm runs have. */
  count?: number;
  /** The text that it should come before. */
  next?: string;
  /** The actions in which calm runs take something from its place too. */
  except?: number[];
}

export interface Violation {
  oracle: Oracle;
  subject: Subject;
  /** What the user saw. */
  sentence: string;
  /** What must hold, as the name of a check. */
  check: string;
  /** The moment for its picture. */
  atMs: number;
  /** Set if it healed. */
  durationMs?: number;
  /** The element that went wrong, or where it was. */
  box?: Box;
  expected?: string;
  received?: string;
}

/** `“Buy milk”`, `“Dune” in the field “Title”`, `“Kitchen” as selected` */
export function inWords({ kind, text, of, within }: Fact, withContainer = false): string {
  const name = of ? quoted(of) : 'an element';
  const said = {
    text: quoted(text),
    field: `${quoted(text)} in ${of ? `the field ${name}` : 'a field'}`,
    url: `the address ${text}`,
    state: text.includes('/') ? `the image ${text}` : `${name} as ${text}`,
    class: `${name} with the class ${quoted(text)}`,
    focus: `the cursor in ${name}`,
  }[kind];
  return withContainer && within ? `${said} under ${quoted(within)}` : said;
}

export function subjectOf({ kind, place, text, of }: Fact, symptom: string, tab: number): Subject {
  return { symptom, text, place, kind, of, tab };
}
