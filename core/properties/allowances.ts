// How a correct app's page may differ from a calm run's, by what its faults declare.
import { keyOf, read, type Measure } from '../calm/tally.js';
import { hasWords, wordsOf } from '../trace/text.js';
import { eventsOf, type Fact, type TraceEvent, type Traits } from '../trace/trace.js';
import type { JudgedRun } from './run.js';

export interface Difference {
  symptom: 'missing' | 'doubled' | 'busy' | 'extra' | 'reordered';
  measure: Measure;
  fact: Fact;
  count: number;
  usual: number;
  next?: string;
}

type View = TraceEvent<'view'>;
type Allowance = (difference: Difference, run: JudgedRun, view: View) => boolean;

const ALLOWANCES: [applies: (traits: Traits) => unknown, allows: Allowance][] = [
  // Once the user has been told, nothing is silent. That is no excuse for dropping what the page went on to fetch.
  [() => true, (difference, run, view) => run.isExcused(view.atMs) && !wasSentAgain(difference, run, view)],
  [({ interleaves }) => interleaves, (difference, run) => !isAcceptedAndLost(difference, run)],
  // A page may recover in its own way, as long as its text is all there, once, and it is not stuck.
  [
    ({ harsh }) => harsh,
    ({ symptom, measure, fact }) =>
      symptom !== 'busy' &&
      (symptom === 'extra' || symptom === 'reordered' || measure === 'place' || fact.kind !== 'text'),
  ],
  // A page that catches up by loading its latest rows has left the oldest behind, as a reload does.
  [
    ({ harsh }) => harsh,
    ({ symptom, fact }, run, view) =>
      symptom === 'missing' &&
      run.usual.view(view.tab, 'reloaded') !== undefined &&
      !isStored(fact, run, view) &&
      wasThereFirst(fact, run),
  ],
  // A reload forgets what the app never stores.
  [
    ({ forgets }) => forgets === 'page',
    ({ symptom, fact }, run, view) => symptom === 'missing' && !isStored(fact, run, view),
  ],
  // A restart may empty a store in memory. What a reload still shows, the page should have shown.
  [
    ({ forgets }) => forgets === 'server',
    ({ symptom, fact }, run, view) => symptom !== 'busy' && (symptom !== 'missing' || !isReloaded(fact, run, view)),
  ],
  [({ forgets }) => forgets === 'rest', ({ symptom }) => symptom !== 'busy' && symptom !== 'doubled'],
  [() => true, ({ fact }, run, view) => fact.live === 'status' && mayTellOfEither(run, view)],
  [({ reorders }) => reorders, ({ symptom, measure }) => symptom === 'reordered' || measure === 'place'],
];

export function mayDiffer(run: JudgedRun, view: View, difference: Difference): boolean {
  const traits = run.traitsAt(view.atMs);
  return ALLOWANCES.some(([applies, allows]) => applies(traits) && allows(difference, run, view));
}

/** A status line rightly tells of whichever of two writes ended last, in the words that it has for that in a calm run. */
export function mayTellOfEither(run: JudgedRun, { facts, atMs }: View): boolean {
  const said = facts.filter(({ live }) => live === 'status').map((fact) => read(fact, run.reading));
  const hasWritten = eventsOf(run.trace, 'request').some(({ at, ofPage }) => ofPage && at.method !== 'GET');
  return (
    run.traitsAt(atMs).user === 'early' &&
    hasWritten &&
    said.length > 0 &&
    said.every((fact) => run.usual.isSettled(fact))
  );
}

/** The user typed it, the server accepted the write that was held, and it is nowhere on the page. */
function isAcceptedAndLost(
  { symptom, measure, fact, count }: Difference,
  { trace, faults, actions }: JudgedRun,
): boolean {
  if (symptom !== 'missing' || measure !== 'text' || fact.kind !== 'text' || count > 0) return false;
  const heldMs = faults.find(({ interleaves }) => interleaves)!.atMs;
  const isAccepted = ({ at, atMs, endMs = 0, status = 500, sent }: TraceEvent<'request'>): boolean =>
    at.method !== 'GET' && atMs <= heldMs && heldMs < endMs && status < 400 && hasWords(sent, fact.text);
  return actions.some(({ typed }) => typed === fact.text) && eventsOf(trace, 'request').some(isAccepted);
}

function isStored(fact: Fact, { usual }: JudgedRun, { tab }: View): boolean {
  return Boolean(usual.view(tab, 'reloaded')?.ranges.get(keyOf('text', fact))?.least);
}

const texts = new WeakMap<object, Set<string>>();

function has(view: View | undefined, { text }: Fact, { reading }: JudgedRun): boolean {
  if (view && !texts.has(view)) texts.set(view, new Set(view.facts.map((fact) => read(fact, reading).text)));
  return view !== undefined && texts.get(view)!.has(text);
}

function isReloaded(fact: Fact, run: JudgedRun, { tab }: View): boolean {
  const views = eventsOf(run.trace, 'view');
  return has(
    views.find((view) => view.tab === tab && view.moment === 'reloaded'),
    fact,
    run,
  );
}

function wasThereFirst(fact: Fact, run: JudgedRun): boolean {
  return has(
    eventsOf(run.trace, 'view').findLast(({ atMs }) => atMs < run.fromMs),
    fact,
    run,
  );
}

/** After the fault the page opened a stream, which brought the end of this text, or what comes after the part that it shows. */
function wasSentAgain({ symptom, fact }: Difference, { trace, fromMs }: JudgedRun, { facts }: View): boolean {
  if (symptom !== 'missing' || fact.kind !== 'text') return false;
  const part = facts.find(({ place, text }) => place === fact.place && fact.text.startsWith(text));
  const next = part ? wordsOf(fact.text.slice(part.text.length)).slice(0, 2) : [];
  const last = wordsOf(fact.text).slice(3).slice(-3);
  const opened = new Set(
    eventsOf(trace, 'request').flatMap(({ id, atMs, ofPage }) => (ofPage && atMs > fromMs ? id : [])),
  );
  const words = new Set(
    eventsOf(trace, 'frames').flatMap(({ cause, text }) => (opened.has(cause!) ? wordsOf(text) : [])),
  );
  const wasBrought = (some: string[], least: number): boolean =>
    some.length >= least && some.every((word) => words.has(word));
  return wasBrought(last, 3) || wasBrought(next, 2);
}
