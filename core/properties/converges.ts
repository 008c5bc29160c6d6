// Wherever the calm runs have settled, this one settles to the same facts. That goes for a reload at the end too.
import { groupOf, keyOf, MEASURES, ordersOf, tallyOf, type Measure } from '../calm/tally.js';
import type { UsualView } from '../calm/usual.js';
import { ordinal, quoted, times } from '../trace/text.js';
import { eventsOf, FACT_KINDS, overlap, type Fact, type TraceEvent } from '../trace/trace.js';
import { mayDiffer, type Difference } from './allowances.js';
import type { JudgedRun } from './run.js';
import { inWords, subjectOf, type Violation } from './violation.js';

type View = TraceEvent<'view'>;

/** More than this from one view tell nothing new. */
const MOST = 12;
/** A quote is cut short soon after this many. */
const SHARED_LETTERS = 45;

export function converges(run: JudgedRun): Violation[] {
  return eventsOf(run.trace, 'view').flatMap((view) => violationsAt(run, view));
}

function violationsAt(run: JudgedRun, view: View): Violation[] {
  const usual = run.usual.view(view.tab, view.moment);
  if (!usual || view.atMs < run.fromMs) return [];
  if (typeof view.moment === 'number' && (usual.restless || view.restless)) return [];
  const all = differencesOf(run, view, usual);
  const counted = all.filter((difference) => !mayDiffer(run, view, difference)).sort(byWeight);
  // The other measures say the same again.
  const first = new Map<string, Measure>();
  for (const { fact, measure } of counted) if (!first.has(groupOf(fact))) first.set(groupOf(fact), measure);
  const told = counted.filter(({ fact, measure }) => first.get(groupOf(fact)) === measure);
  const places = new Map<string, number>();
  const isAmongFirst = ({ fact }: Difference): boolean =>
    places.set(groupOf(fact), (places.get(groupOf(fact)) ?? 0) + 1).get(groupOf(fact))! <= MOST;
  return told.filter(isAmongFirst).map((difference) => violationOf(run, view, difference, all));
}

export function differencesOf(run: JudgedRun, view: View, usual: UsualView): Difference[] {
  const tally = tallyOf(run.trace, view, run.reading);
  let found: Difference[] = [];
  for (const [key, { measure, fact, least }] of usual.ranges) {
    const count = tally.get(key)?.count ?? 0;
    if (count < least && (least > 0 || tally.has(key)))
      found.push({ symptom: 'missing', measure, fact, count, usual: least });
  }
  for (const [key, { measure, fact, count }] of tally) {
    const { least = 0, most = 0 } = usual.ranges.get(key) ?? {};
    if (!(count > most) || fact.kind === 'focus' || key !== (usual.only ?? key)) continue;
    // In a noisy group, a sign of work that every calm run shows and takes away again is still stuck.
    const isBusy = run.usual.isFamiliar(fact) && !run.usual.isSettled(fact);
    const isLeftOver = measure === 'shape' && most === 0 && isBusy;
    const isSure = least === most && usual.ranges.has(key);
    if (!usual.isSteady(measure, groupOf(fact)) && !isSure && !isLeftOver) continue;
    found.push({ symptom: most > 0 ? 'doubled' : isBusy ? 'busy' : 'extra', measure, fact, count, usual: most });
  }
  // Without its numbers a text says less, so that is only for where the numbers are noise.
  const isNeeded = ({ measure, fact }: Difference): boolean =>
    measure !== 'shape' || usual.only !== undefined || !usual.isSteady('text', groupOf(fact));
  found = found.filter(isNeeded);
  for (const [group, facts] of found.length > 0 ? [] : ordersOf(view, run.reading)) {
    const order = usual.orders.get(group) ?? [];
    const wanted = new Set(order);
    const own = facts.filter(({ text }) => wanted.has(text));
    const index = own.length === order.length ? own.findIndex(({ text }, at) => text !== order[at]) : -1;
    const fact = own.find(({ text }) => text === order[index]);
    if (fact) found.push({ symptom: 'reordered', measure: 'text', fact, count: 1, usual: 1, next: own[index]!.text });
  }
  return found;
}

/** A wrong address explains all else. Then comes text, and of that the longest. */
function byWeight(a: Difference, b: Difference): number {
  const rank = ({ fact, measure }: Difference): number =>
    (fact.kind === 'url' ? -1 : FACT_KINDS.indexOf(fact.kind)) + 10 * Math.sign(MEASURES.indexOf(measure));
  return (
    rank(a) - rank(b) ||
    MEASURES.indexOf(a.measure) - MEASURES.indexOf(b.measure) ||
    b.fact.text.length - a.fact.text.length
  );
}

function violationOf(run: JudgedRun, view: View, difference: Difference, all: Difference[]): Violation {
  const { symptom, measure, fact, count, usual, next } = difference;
  const { moment, tab, atMs } = view;
  const isMissing = symptom === 'missing';
  const name = (one: Fact): string => inWords(one, measure === 'place');
  const other = usual === 0 || count === 0 ? inItsPlace(difference, all) : undefined;
  const [wrong, right] = isMissing ? [other, fact] : [fact, other];

  let saw = `showed ${name(fact)}, which it does not with no fault`;
  if (wrong && right) saw = `showed ${name(apart(wrong, right))} instead of ${name(apart(right, wrong))}`;
  else if (next !== undefined) saw = `showed ${name(fact)} after ${quoted(next)}, and not before it`;
  else if (count > 0 && usual > 0) saw = `showed ${name(fact)} ${times(count)} instead of ${times(usual)}`;
  else if (run.traitsAt(atMs).interleaves) saw = `did not show ${name(fact)}, though its server had accepted it`;
  else if (isMissing && run.isExcused(atMs)) saw = `did not show ${name(fact)}, though it was being sent the rest`;
  else if (isMissing) saw = `did not show ${name(fact)}${run.traitsAt(atMs).harsh ? ', and gave no notice' : ''}`;
  else if (symptom === 'busy') saw = `still showed ${name(fact)}`;
  const coming = typeof moment === 'number' ? `Before the test's ${ordinal(moment)} action` : undefined;
  const when = coming ?? (moment === 'end' ? 'When all was quiet' : 'After a reload');

  const must = {
    missing: `shows ${name(fact)}`,
    doubled: `shows ${name(fact)} only ${times(usual)}`,
    reordered: `shows ${name(fact)} before ${quoted(next ?? '')}`,
  }[symptom as string];
  const within = measure === 'place' ? fact.within : undefined;
  return {
    oracle: moment === 'reloaded' ? 'reload' : 'ending',
    subject: { ...subjectOf(fact, symptom, tab), within, moment, measure, count: usual, next },
    sentence: `${when}, the page ${saw}.`,
    check: `${moment === 'reloaded' ? 'a reload' : 'the page'} ${must ?? `does not keep ${name(fact)}`}`,
    atMs,
    box: (wrong ?? fact).box,
    expected: right?.text ?? '',
    received: wrong?.text ?? '',
  };
}

/** Two long texts that start alike would be quoted alike, so each is given from just before they part. */
function apart(fact: Fact, other: Fact): Fact {
  const [words, others] = [fact.text.split(' '), other.text.split(' ')];
  const shared = [...words, ''].findIndex((word, index) => word !== others[index]);
  const isHidden = fact.kind !== 'url' && words.slice(0, shared).join(' ').length > SHARED_LETTERS;
  return isHidden ? { ...fact, text: `…${words.slice(Math.max(0, shared - 3)).join(' ')}` } : fact;
}

/** The opposite difference in the same group, if it stands in the same spot. */
function inItsPlace({ symptom, measure, fact }: Difference, all: Difference[]): Fact | undefined {
  const here = all.filter((one) => one.measure === measure && groupOf(one.fact) === groupOf(fact));
  const opposite = here.filter((one) => (one.symptom === 'missing') !== (symptom === 'missing')).map((one) => one.fact);
  const isSameSpot = ({ box }: Fact): boolean => box?.y === fact.box?.y && overlap(box, fact.box);
  const isSame = (one: Fact): boolean => keyOf('text', one) === keyOf('text', fact);
  return opposite.find(measure === 'place' ? isSame : isSameSpot);
}
