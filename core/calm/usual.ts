// What calm runs of one test have in common. What differs between them is noise.
import { blipsIn, identityOf } from '../trace/blips.js';
import { signatureOf } from '../trace/text.js';
import { eventsOf, groupBy, type Fact, type Moment, type Trace, type TraceEvent } from '../trace/trace.js';
import { mostAlike, tokensOf, writesIn } from '../trace/writes.js';
import { groupOf, keyOf, ordersOf, read, readingOf, tallyOf, type Count, type Reading } from './tally.js';

/** Runs of the same actions on the same revision, with no fault. */
export interface Calm {
  traces: Trace[];
  /** The groups that other calm runs have shown to be noisy. */
  noisy?: string[];
  /** What the page said while an answer was merely late. */
  waiting?: string[];
}

export interface UsualView {
  ranges: Map<string, Pick<Count, 'measure' | 'fact'> & { least: number; most: number }>;
  /** Whether a group is the same in every calm run, by that measure, so that nothing else may be in it. */
  isSteady(measure: Count['measure'], group: string): boolean;
  /** The order of the texts that a group always has, where that is the same too. */
  orders: Map<string, string[]>;
  noisy: string[];
  restless: boolean;
  /** The one key that is known of, where a claim stands in for calm runs. */
  only?: string;
}

export interface Usual {
  reading(trace: Trace): Reading;
  /** Undefined where a calm run had no such view. */
  view(tab: number, moment: Moment): UsualView | undefined;
  /** Whether a page at rest shows it, or a text that starts with it. */
  isSettled(fact: Fact): boolean;
  /** Whether every calm run shows it at some time. */
  isFamiliar(fact: Fact): boolean;
  /** Whether any calm run, or a merely slow one, says this. */
  isKnown(fact: Fact): boolean;
  /** The actions in which something goes from that place that later comes back. Undefined where that is not known. */
  blipsAt(place: string): number[] | undefined;
  /** The most of it that a calm page has at rest. */
  mostOf(fact: Fact): number;
  /** For each write that the user causes: how many there are, and how many of those say the same. */
  writes: Map<string, { count: number; alike: number }>;
  tokens: Set<string>;
  errors: Set<string>;
  /** Where the test waits for a passing state, which a slow user misses too. */
  fleeting: Set<string>;
  /** The groups that differ between calm runs: anywhere, or already at the first view. */
  noisy(when?: 'first'): string[];
}

export function learn({ traces, noisy = [], waiting = [] }: Calm): Usual {
  const varying = new Set<number>();
  for (const [action, same] of groupBy(
    traces.flatMap((trace) => eventsOf(trace, 'action')),
    (one) => one.action,
  )) {
    const { typed: first = '', atMs } = same[0]!;
    if (same.every(({ typed = '' }) => typed === first)) continue;
    // What the test took from the page, such as a link, is the page's own noise.
    const earlier = eventsOf(traces[0]!, 'change').filter((change) => change.atMs < atMs);
    if (!earlier.some(({ came }) => came.some(({ text }) => text.includes(first)))) varying.add(action);
  }
  const reading = (trace: Trace): Reading => readingOf(trace, varying);
  const factsOf = (trace: Trace, facts: Fact[]): Fact[] => {
    const own = reading(trace);
    return facts.map((fact) => read(fact, own));
  };
  const shown = traces.map((trace) =>
    factsOf(
      trace,
      eventsOf(trace, 'change').flatMap(({ came }) => came),
    ),
  );
  const familiar = shown.map((facts) => new Set(facts.map(lookOf)));
  const known = new Set([...shown.flat().map(({ text }) => text), ...waiting].map(sayingOf));
  const settled = traces.flatMap((trace) =>
    factsOf(
      trace,
      eventsOf(trace, 'view').flatMap(({ facts, restless, moment }) => (restless && moment !== 'end' ? [] : facts)),
    ),
  );
  const settledLooks = new Set(settled.map(lookOf));
  const starts = startsOf(settled);

  const views = new Map<string, UsualView | undefined>();
  const view: Usual['view'] = (tab, moment) => {
    const name = `${tab} ${moment}`;
    if (!views.has(name)) views.set(name, viewOf(traces, tab, moment, reading, new Set(noisy)));
    return views.get(name);
  };
  const tokens = new Set(traces.flatMap(writesIn).flatMap(tokensOf));
  const blips = new Map<string, Set<number>>();
  for (const { fact, from } of traces.flatMap(blipsIn))
    blips.set(fact.place, (blips.get(fact.place) ?? new Set<number>()).add(from.action));
  const all = traces.flat();
  const most = new Map<string, number>();
  for (const { facts } of eventsOf(all, 'view'))
    for (const [key, { length }] of groupBy(facts, identityOf)) most.set(key, Math.max(length, most.get(key) ?? 0));
  return {
    reading,
    view,
    isSettled: (fact) => settledLooks.has(lookOf(fact)) || starts(fact),
    isFamiliar: (fact) => familiar.every((looks) => looks.has(lookOf(fact))),
    isKnown: (fact) => known.has(sayingOf(fact.text)) || starts(fact),
    blipsAt: (place) => [...(blips.get(place) ?? [])],
    mostOf: (fact) => most.get(identityOf(fact)) ?? 0,
    writes: writesOf(traces),
    tokens,
    errors: new Set(eventsOf(all, 'error').map(({ text }) => signatureOf(text))),
    fleeting: new Set(eventsOf(all, 'failure').flatMap(({ location }) => location ?? [])),
    noisy: (when) => [
      ...new Set(
        eventsOf(all, 'view')
          .slice(0, when && 1)
          .flatMap(({ tab, moment }) => view(tab, moment)!.noisy),
      ),
    ],
  };
}

/** A class is the same class whatever its element says. */
export function lookOf(fact: Fact): string {
  return keyOf('shape', fact.kind === 'class' ? { ...fact, of: undefined } : fact);
}

/** A text without its numbers, wherever it stands. */
export function sayingOf(text: string): string {
  return keyOf('shape', { kind: 'text', place: '', text });
}

/** Whether a text is the start of a long one, as a reply is while it streams. */
function startsOf(facts: Fact[]): (fact: Fact) => boolean {
  const START = 3;
  const long = groupBy(
    new Set(facts.flatMap(({ kind, text }) => (kind === 'text' && text.length > 20 ? text : []))),
    (text) => text.slice(0, START),
  );
  return ({ kind, text }) =>
    kind === 'text' && (long.get(text.slice(0, START)) ?? []).slice(-50).some((whole) => whole.startsWith(text));
}

function viewOf(
  traces: Trace[],
  tab: number,
  moment: Moment,
  reading: Usual['reading'],
  noisy: ReadonlySet<string>,
): UsualView | undefined {
  const seen = traces.flatMap((trace) => {
    const view = eventsOf(trace, 'view').find((one) => one.tab === tab && one.moment === moment);
    return view ? { trace, view } : [];
  });
  if (seen.length === 0) return undefined;
  const tallies = seen.map(({ trace, view }) => tallyOf(trace, view, reading(trace)));
  const ranges: UsualView['ranges'] = new Map();
  /** The groups that lose things from one run to the next, as a feed does. A list that only piles up is none. */
  const churning = new Set<string>();
  for (const [key, { measure, fact }] of tallies.flatMap((tally) => [...tally])) {
    const counts = tallies.map((tally) => tally.get(key)?.count ?? 0);
    ranges.set(key, { measure, fact, least: Math.min(...counts), most: Math.max(...counts) });
    if (counts.some((count, index) => count < (counts[index - 1] ?? 0))) churning.add(`${measure} ${groupOf(fact)}`);
  }
  // What the runs share in such a group is chance, unless the test typed it.
  const own = reading(traces[0]!);
  const typed = eventsOf(traces[0]!, 'action').flatMap((one) =>
    one.by === 'typing' && one.typed ? own(one.typed) : [],
  );
  for (const range of ranges.values()) {
    const { measure, fact } = range;
    const isChance = churning.has(`${measure} ${groupOf(fact)}`) && !typed.some((text) => fact.text.includes(text));
    if (isChance && measure !== 'gain') [range.least, range.most] = [0, Infinity];
  }
  const [unsteady, learnt] = [new Set<string>(), new Set<string>()];
  for (const { measure, fact, least, most } of ranges.values()) {
    if (least === most || measure === 'gain') continue;
    unsteady.add(`${measure} ${groupOf(fact)}`);
    if (measure === 'text' && !seen.some(({ view }) => view.restless)) learnt.add(groupOf(fact));
  }

  const isAlways = (fact: Fact): boolean => {
    const { least, most } = ranges.get(keyOf('text', fact))!;
    return least === 1 && most === 1;
  };
  const [first, ...others] = seen.map(({ trace, view }) => ordersOf(view, reading(trace)));
  const textsOf = (facts: Fact[] = []): string[] => facts.filter(isAlways).map(({ text }) => text);
  const orders = new Map([...first!].map(([group, facts]) => [group, textsOf(facts)]));
  for (const [group, texts] of orders) {
    const differs = others.some((other) => textsOf(other.get(group)).join('\n') !== texts.join('\n'));
    if (differs || noisy.has(group)) orders.delete(group);
  }
  return {
    ranges,
    isSteady: (measure, group) => measure !== 'gain' && !unsteady.has(`${measure} ${group}`) && !noisy.has(group),
    orders,
    noisy: [...learnt],
    restless: seen.some(({ view }) => view.restless),
  };
}

/** One that the page sends as it loads, or more often in a slower run, is a poll or a subscription. */
function writesOf(traces: Trace[]): Usual['writes'] {
  const isInput = (actions: TraceEvent<'action'>[], number: number): boolean =>
    !['navigation', 'request', undefined].includes(actions[number - 1]?.by);
  const usual: Usual['writes'] = new Map();
  // A slow user may not have come to the end.
  const whole = traces.flatMap((trace, index) => (eventsOf(trace, 'failure').some(({ again }) => !again) ? [] : index));
  const [first = 0] = whole;
  const sent = traces.map((trace) => groupBy(writesIn(trace), ({ name }) => name));
  for (const [name, writes] of sent[first] ?? []) {
    const actions = eventsOf(traces[first]!, 'action');
    if (!writes.every(({ action }) => isInput(actions, action))) continue;
    if (whole.some((index) => sent[index]!.get(name)?.length !== writes.length)) continue;
    usual.set(name, { count: writes.length, alike: mostAlike(writes) });
  }
  return usual;
}
