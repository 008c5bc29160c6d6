// Counts the facts of a view, in a way that can be compared with another run's.
import { identityOf } from '../trace/blips.js';
import { shapeOf } from '../trace/text.js';
import { eventsOf, groupBy, type Fact, type Trace, type TraceEvent } from '../trace/trace.js';

/**
 * A fact is counted by its `text` anywhere on the page, by its `place` and container too, and by its `shape`, which has
 * no numbers. Where data piles up from run to run, its `gain` since the first view may still be steady.
 */
export const MEASURES = ['text', 'place', 'shape', 'gain'] as const;
export type Measure = (typeof MEASURES)[number];

/** Gives a run's text in words that all runs share. */
export type Reading = (text: string) => string;

export interface Count {
  measure: Measure;
  count: number;
  /** The last that it counts. */
  fact: Fact;
}

export function keyOf(measure: Measure, fact: Fact): string {
  if (measure === 'place') return `place\n${fact.place}\n${fact.within ?? ''}\n${fact.of ?? ''}\n${identityOf(fact)}`;
  if (measure === 'shape') return `shape\n${fact.place}\n${shapeOf(identityOf(fact))}`;
  return `${measure}\n${identityOf(fact)}`;
}

/** All facts of one kind at one place, such as the titles of a list. Noise is learnt for a group. */
export function groupOf({ kind, place }: Fact): string {
  return `${kind} ${place}`;
}

/** With a token for what each of these actions typed, since a test may make that up anew each time. */
export function readingOf(trace: Trace, varying: ReadonlySet<number>): Reading {
  const typed = eventsOf(trace, 'action').filter(
    ({ action, typed: text = '' }) => varying.has(action) && text.length > 2,
  );
  typed.sort((a, b) => b.typed!.length - a.typed!.length);
  return (text) => typed.reduce((said, one) => said.replaceAll(one.typed!, `‹typed ${one.action}›`), text);
}

export function read(fact: Fact, reading: Reading): Fact {
  const { text, of, within } = fact;
  return { ...fact, text: reading(text), of: of && reading(of), within: within && reading(within) };
}

export function tallyOf(trace: Trace, view: TraceEvent<'view'>, reading: Reading): Map<string, Count> {
  const tally = new Map<string, Count>();
  const add = (measure: Measure, fact: Fact, by = 1): void => {
    const key = keyOf(measure, fact);
    tally.set(key, { measure, fact, count: (tally.get(key)?.count ?? 0) + by });
  };
  const facts = view.facts.map((fact) => read(fact, reading));
  for (const fact of facts) for (const measure of ['text', 'place', 'shape'] as const) add(measure, fact);

  // A view that an early action skipped would leave the two runs counting from different moments.
  const actions = eventsOf(trace, 'action');
  const start = actions.find(({ by }) => by !== 'navigation' && by !== 'request')?.action;
  const first = eventsOf(trace, 'view').find(({ tab, moment }) => tab === view.tab && moment === start);
  const typed = new Set(actions.flatMap((action) => (action.by === 'typing' ? reading(action.typed ?? '') : [])));
  const isTyped = ({ kind, text }: Fact): boolean => kind === 'text' && typed.has(text);
  for (const fact of first?.facts.map((one) => read(one, reading)).filter(isTyped) ?? []) add('gain', fact, -1);
  for (const fact of facts.filter(isTyped)) add('gain', fact, first ? 1 : NaN);
  return tally;
}

/** The texts of each group, in the page's order. */
export function ordersOf({ facts }: TraceEvent<'view'>, reading: Reading): Map<string, Fact[]> {
  return groupBy(
    facts.flatMap((fact) => (fact.kind === 'text' ? read(fact, reading) : [])),
    groupOf,
  );
}
