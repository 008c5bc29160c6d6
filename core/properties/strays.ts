// When an early action has rightly taken a run off the way of its test.
import { eventsOf, type Fact, type TraceEvent } from '../trace/trace.js';
import { differencesOf } from './converges.js';
import type { JudgedRun } from './run.js';

export function strayedAt(run: JudgedRun): number | undefined {
  return run.actions.find((action) => action.early && (givesUp(run, action) || wasIgnored(run, action)))?.atMs;
}

/** Who loads another page gives up the answer to their last input, such as its cookie. Not so a request of the page's own. */
function givesUp({ trace, faults, actions }: JudgedRun, { action, atMs }: TraceEvent<'action'>): boolean {
  const fault = faults.findLast((one) => one.user === 'early' && one.atMs <= atMs);
  if (!fault || fault.reorders || !['click', 'enter'].includes(actions[fault.action - 1]?.by ?? '')) return false;
  const loads = eventsOf(trace, 'request').filter(({ resource }) => resource === 'document');
  return (
    !loads.some((one) => one.action === fault.action) &&
    loads.some((one) => one.action === action && one.atMs < fault.releasedMs)
  );
}

/** An app may ignore an early action, or take it for the one before. Then it rests as if that had never come. */
function wasIgnored(run: JudgedRun, { action, by, atMs }: TraceEvent<'action'>): boolean {
  const { trace, usual, faults } = run;
  const view = eventsOf(trace, 'view').find((one) => one.atMs > atMs);
  // Typing is never ignored by a page that has started.
  const isStarting = eventsOf(trace, 'request').some(
    (one) => one.resource === 'script' && one.atMs < atMs && atMs < (one.endMs ?? Infinity),
  );
  if (!view || (by === 'typing' && !isStarting) || by === 'request') return false;
  // Before its script, a form with no named field only loads its page again. One that sends the text astray is a race.
  const loads = eventsOf(trace, 'request').filter(({ resource }) => resource === 'document');
  const load = loads.find((one) => one.action === action);
  const isAgain = load?.at.url === loads.findLast((one) => one.atMs < atMs)?.at.url && load?.at.method === 'GET';
  if (isStarting && isAgain && /^\??$/.test(load.sent)) return true;
  const early = run.actions.filter(
    (one) => one.early && one.atMs >= atMs && one.atMs < view.atMs && one.by === 'typing',
  );
  const isTyped = ({ kind, text }: Fact): boolean =>
    kind === 'field' && early.some(({ typed = '' }) => run.reading(typed) === text);
  const typed = early.at(-1)?.typed;
  if (by === 'typing' && typed && !view.facts.some(({ kind, text }) => kind === 'field' && text.includes(typed)))
    return false;
  const [before, after] = [usual.view(view.tab, action), usual.view(view.tab, view.moment)];
  const since = trace.filter((event) => event.atMs > atMs && event.atMs < view.atMs);
  const requests = eventsOf(trace, 'request').filter(({ resource, ofPage }) => resource === 'data' && ofPage);
  const isNew = (one: TraceEvent<'request'>): boolean =>
    !requests.some((other) => other.atMs < one.atMs && other.at.url === one.at.url && other.sent === one.sent);
  const heldUntilMs = faults.findLast((fault) => fault.atMs <= atMs)?.releasedMs ?? Infinity;
  // A page that has asked for something new on its account has taken it up.
  if (requests.some((one) => one.action === action && one.atMs < heldUntilMs && !one.stream && isNew(one)))
    return false;
  // There may have been nothing to scroll yet.
  if (by === 'scroll') return true;
  if (!before || !after) {
    const isEffect = (event: TraceEvent): boolean =>
      (event.type === 'request' && event.resource !== 'script') ||
      (event.type === 'change' &&
        [...event.came, ...event.gone].some(({ kind }) => kind !== 'focus' && kind !== 'field'));
    return !since.some((event) => event.action === action && event.atMs < heldUntilMs && isEffect(event));
  }
  const lacking = differencesOf(run, view, after).filter(({ measure }) => measure === 'text');
  const isAsBefore = differencesOf(run, view, before).every(
    ({ fact }) => fact.kind === 'focus' || fact.live === 'status' || isTyped(fact),
  );
  // If the page once showed what the action does, it has taken that back.
  const shown = (side: 'came' | 'gone'): Set<string> =>
    new Set(
      eventsOf(since, 'change').flatMap((change) => change[side].map(({ of, text }) => `${of} ${run.reading(text)}`)),
    );
  const [came, gone] = [shown('came'), shown('gone')];
  const wasDone = lacking.some(({ symptom, fact: { kind, of, text } }) => {
    const key = `${of} ${text}`;
    return kind !== 'focus' && came.has(key) && (symptom === 'missing' || (gone.has(key) && text !== 'disabled'));
  });
  return lacking.length > 0 && isAsBefore && !wasDone;
}
