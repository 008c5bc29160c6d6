// The server acts no more often than the user did.
import { streamOf } from '../trace/step.js';
import { decoded, times } from '../trace/text.js';
import { eventsOf, groupBy } from '../trace/trace.js';
import { actsIn, idsOf, mostAlike, type Write } from '../trace/writes.js';
import type { JudgedRun } from './run.js';
import type { Violation } from './violation.js';

export function actsOnce(run: JudgedRun): Violation[] {
  const acts = actsIn(run.trace, run.usual.tokens);
  return [...run.usual.writes].flatMap(([name, usual]): Violation | [] => {
    const writes = (acts.get(name) ?? []).filter((write, index, all) => counts(run, write, all[index + 1]));
    const isAlike = mostAlike(writes) > usual.alike;
    // A user who is quick, or slow, makes a page save in other portions. One action still makes no more than it did.
    const ofOneAction = [...groupBy(writes, ({ action }) => action).values()].findLast(({ length }) => length > 1);
    const last = (ofOneAction ?? writes).at(-1);
    if (!last || last.atMs < run.fromMs || !(isAlike || (ofOneAction && writes.length > usual.count))) return [];
    const [count, wanted] = isAlike ? [mostAlike(writes), usual.alike] : [writes.length, usual.count];
    return {
      oracle: 'writes',
      subject: { symptom: 'repeated', text: name, count: usual.count },
      sentence: `${last.ofPage ? 'The server carried out' : 'The server made the call'} ${name} ${times(count)} instead of ${times(wanted)}.`,
      check: `${name} is carried out ${times(usual.count)}`,
      atMs: last.endMs ?? last.atMs,
      expected: times(wanted),
      received: times(count),
    };
  });
}

/** Whether a write that `next` repeats was an act of its own. */
function counts(run: JudgedRun, write: Write, next: Write | undefined): boolean {
  if (!next) return true;
  const { harsh, user, forgets } = run.traitsAt(next.atMs);
  const madeTwo = idsOf(write) !== '' && idsOf(next) !== '' && idsOf(write) !== idsOf(next);
  if (forgets === 'server') return false;
  // A server's own call counts unless the fault ended it, or gave cause to make it again.
  if (harsh && !write.ofPage) {
    const wasEnded = write.aborted && run.faults.some(({ atMs }) => wasEndedAt(atMs, write, run));
    return !(wasEnded || isOwnRetry(write, next, run) || isSafeRetry(run));
  }
  // A page that lost its answer may ask again.
  if (harsh) return madeTwo && write.answer !== undefined;
  // A second click may only set again what the first has set. There has to be a sign that it made something.
  const saysSomething = run.actions.some(
    ({ by, typed }) => by === 'typing' && typed && decoded(write.sent).includes(typed),
  );
  return user !== 'more' || madeTwo || write.status === 201 || saysSomething;
}

/** The fault broke another call of the same work, which the server then began again unasked. */
function isOwnRetry(write: Write, next: Write, run: JudgedRun): boolean {
  const between = eventsOf(run.trace, 'request').filter(({ atMs }) => write.atMs < atMs && atMs < next.atMs);
  const isBroken = (one: (typeof between)[number]): boolean =>
    !one.ofPage && (one.aborted === true || (one.status ?? 500) >= 500);
  return between.some(isBroken) && !between.some(({ ofPage, at }) => ofPage && at.method !== 'GET');
}

/** Since the fault the page has only repeated lost requests which HTTP lets it repeat, such as a DELETE. */
function isSafeRetry({ trace, fromMs }: JudgedRun): boolean {
  const own = eventsOf(trace, 'request').filter(({ ofPage, at }) => ofPage && at.method !== 'GET');
  const since = own.filter(({ atMs }) => atMs > fromMs);
  const repeats = ({ at, atMs }: (typeof own)[number]): boolean =>
    at.method !== 'POST' && own.some((one) => one.aborted && one.atMs < atMs && streamOf(one.at) === streamOf(at));
  return since.length > 0 && since.every(repeats);
}

/** It ended right then, and the page had not asked for that. */
function wasEndedAt(atMs: number, { endMs = Infinity }: Write, { trace }: JudgedRun): boolean {
  const wasAsked = eventsOf(trace, 'request').some(
    (one) => one.ofPage && one.at.method !== 'GET' && atMs < one.atMs && one.atMs < endMs,
  );
  return atMs <= endMs && endMs <= atMs + 100 && !wasAsked;
}
