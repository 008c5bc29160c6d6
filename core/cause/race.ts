// What a failing run says of its race: what was held, what got past it, and when the page went wrong.
import { deliveryOf, FAULTS, type Step } from '../faults/index.js';
import type { Violation } from '../properties/violation.js';
import { streamOf, type Kind, type Place } from '../trace/step.js';
import { withoutIds } from '../trace/text.js';
import { eventsOf, type Fact, type Trace, type TraceEvent } from '../trace/trace.js';

export interface Delivery {
  kind: Kind;
  at: Place;
  atMs: number;
  request: TraceEvent<'request'>;
}

export interface Race {
  step: Step;
  fault: TraceEvent<'fault'>;
  /** The request that the fault is about. */
  request?: TraceEvent<'request'>;
  /** Undefined if no change made the page wrong, since what it needed never came. */
  wrongMs?: number;
  /** It went wrong while the delivery was still held. */
  isEarly: boolean;
  /** The last delivery between the start of the fault and that moment. */
  last?: Delivery;
  /** The fault only changes the order of deliveries. */
  isOrder: boolean;
  /** The fault is a mere hold, which a page answers only at its end. A cut or a thaw it answers while that lasts. */
  isHeld: boolean;
  /** Of those that got past the held one, the likeliest to matter. Only an experiment can tell. */
  rival?: Delivery;
}

/** The time in which a page shows what a delivery has brought. */
export const HANDLING_MS = 150;

/** What a page does in one go reaches the gateway within this. */
const TOGETHER_MS = 30;

export function raceOf(trace: Trace, steps: Step[], violation?: Violation): Race {
  const faults = eventsOf(trace, 'fault');
  const shownMs = violation && wrongMoment(trace, violation, faults[0]!);
  const seenMs = shownMs ?? violation?.atMs ?? Infinity;
  const begun = faults.filter(({ atMs }) => atMs <= seenMs).sort((a, b) => a.releasedMs - b.releasedMs);
  const fault = begun.findLast(({ releasedMs }) => releasedMs <= seenMs) ?? begun[0] ?? faults[0]!;
  const step = steps[fault.step]!;
  const isAlike = ({ at }: { at: Place }): boolean => streamOf(anyLike(at)) === streamOf(anyLike(step.at));
  const sent = eventsOf(trace, 'request').filter((one) => isAlike(one) && one.atMs <= fault.atMs);
  const request = sent.findLast(({ endMs = Infinity }) => endMs >= fault.atMs) ?? sent.at(-1);
  const wrongMs = shownMs ?? (fault.outlasts ? givenUpMs(trace, request) : undefined);
  const byMs = wrongMs ?? seenMs;

  const since = deliveriesOf(trace).filter(({ atMs }) => atMs > fault.atMs && atMs <= byMs);
  // A server knows only of requests, and a page only of what comes back.
  const isInbound = ({ kind, at }: Pick<Delivery, 'kind' | 'at'>): boolean =>
    kind === 'request' || at.from === 'client';
  const hasDied = violation?.subject.symptom === 'exited';
  const isEarly = wrongMs !== undefined && wrongMs < fault.releasedMs;
  const all = since.filter((one) => one.request !== request && one.atMs < fault.releasedMs);
  const facing = all.filter((one) => isInbound(one) === (hasDied || (!isEarly && isInbound(step))));
  const passed = facing.length > 0 ? facing : all;
  const changes = eventsOf(trace, 'change');
  const wasShown = (one: Delivery): boolean =>
    changes.some(({ atMs }) => atMs >= one.atMs && atMs < one.atMs + HANDLING_MS);
  const isOrder = FAULTS[step.action].endsInReverse === true || fault.prevented === true;
  const likeliest = isEarly ? undefined : (passed.findLast(isAlike) ?? passed.findLast(wasShown));
  const last = wrongMs === undefined ? undefined : since.findLast((one) => isInbound(one) === hasDied);
  return {
    step,
    fault,
    request,
    wrongMs,
    isEarly,
    last,
    isOrder,
    isHeld: isOrder || fault.told !== undefined,
    rival: isOrder ? (likeliest ?? passed.at(-1)) : undefined,
  };
}

/** A match for every delivery like this one, in any run. */
export function anyLike(at: Place): Place {
  return { ...at, url: withoutIds(at.url), nth: undefined };
}

export function inWords({ kind, at }: Pick<Delivery, 'kind' | 'at'>): string {
  return deliveryOf(kind, anyLike(at)).replace(/^the 1st frame/, 'a frame');
}

/** A view is taken once all is quiet, which is long after the change that made it wrong. */
function wrongMoment(trace: Trace, violation: Violation, first: TraceEvent<'fault'>): number | undefined {
  const { oracle, subject, atMs, expected, received } = violation;
  if (oracle === 'flicker' || oracle === 'errors' || oracle === 'writes') return atMs;
  // A sign of work was right when it came, unless it took the place of what was there once the fault was over.
  const isBusy = subject.symptom === 'busy';
  if (oracle === 'reload' || (isBusy && !expected)) return undefined;
  const fromMs = isBusy ? first.releasedMs : first.atMs;
  const has = (facts: Fact[], text?: string): boolean =>
    facts.some((fact) => fact.kind === subject.kind && fact.text === text);
  return eventsOf(trace, 'change')
    .filter((one) => one.atMs >= fromMs && one.atMs <= atMs)
    .findLast(({ came, gone }) =>
      subject.symptom === 'missing' ? has(gone, subject.text) || has(came, received) : has(came, subject.text),
    )?.atMs;
}

/** A page that drops a held request goes wrong right then. The gateway may first see the request that takes its place. */
function givenUpMs(trace: Trace, request?: TraceEvent<'request'>): number | undefined {
  const endMs = request?.endMs;
  if (endMs === undefined) return undefined;
  const isNext = ({ atMs, ofPage }: TraceEvent<'request'>): boolean =>
    ofPage && atMs < endMs && endMs - atMs < TOGETHER_MS;
  return eventsOf(trace, 'request').find(isNext)?.atMs ?? endMs;
}

function deliveriesOf(trace: Trace): Delivery[] {
  const all = trace.flatMap((event): Delivery[] => {
    if (event.type === 'frames')
      return [{ kind: 'frame', at: event.at, atMs: event.atMs, request: trace[event.cause!] as TraceEvent<'request'> }];
    if (event.type !== 'request' || event.resource === 'script') return [];
    const { at, atMs, endMs, stream, aborted } = event;
    const sent: Delivery = { kind: 'request', at, atMs, request: event };
    return stream || aborted || endMs === undefined ? [sent] : [sent, { ...sent, kind: 'response', atMs: endMs }];
  });
  return all.filter(({ request }) => request?.ofPage).sort((a, b) => a.atMs - b.atMs);
}
