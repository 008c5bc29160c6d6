// What a search tries in one test, and how few runs that takes.
import { namerOf, pointsOf, pollsIn, type Point } from '../calm/points.js';
import type { Turn } from '../faults/fault.js';
import { FAULTS, isHarsh, type FaultName, type Step } from '../faults/index.js';
import { streamOf, UNTIL } from '../trace/step.js';
import { eventsOf, groupBy, type Trace, type TraceEvent } from '../trace/trace.js';

/** Steps that go together, and the actions that they take up. */
export interface Batch {
  steps: Step[];
  from: number;
  through: number;
  /** Undefined for one of the first pass. Any other is tried by itself, the lowest first. */
  rank?: number;
  /** Of the batches that share it, in whichever test, one is enough. */
  sort: string;
  /** What the page sends first in its action. One call of a server is another matter for each thing that it is made for. */
  asked?: string;
  /** If all that it does is to let the next actions pass what the page is sent: when that is on its way in the calm run. */
  passes?: { fromMs: number; toMs: number };
}

export interface Planning {
  faults: FaultName[];
  quietMs: number;
  /** What the tests of the suite do. */
  suite: Turn['suite'];
  minds: Turn['minds'];
}

/** Each fault wherever it suits `trace`. `calm` tells which parts of an address are ids. */
export function batchesOf(
  trace: Trace,
  calm: Trace[],
  planning: Planning,
  wanted?: (point: Point) => boolean,
): Batch[] {
  const { faults, quietMs, suite, minds } = planning;
  const name = namerOf(calm);
  const polls = pollsIn(calm[0]!, name);
  const all = pointsOf(trace, name, polls);
  const actions = eventsOf(trace, 'action');
  const restless = new Set(eventsOf(trace, 'view').flatMap((view) => (view.restless ? view.moment : [])));
  // A subscription is still there after a hold.
  const flows = eventsOf(trace, 'request').filter(({ stream }) => stream === 'finite');
  return [...groupBy(wanted ? all.filter(wanted) : all, ({ action }) => action)].flatMap(([from, points]) => {
    const startMs = actions[from - 1]?.atMs ?? 0;
    const flow = restless.has(from)
      ? flows.find(({ atMs, endMs = 0 }) => atMs < startMs && startMs < endMs)
      : undefined;
    const turn: Turn = {
      action: actions[from - 1],
      later: actions.slice(from),
      points,
      midStream: flow !== undefined,
      all,
      polls,
      trace,
      suite,
      minds,
    };
    // One delivery is another matter for each way in which the page goes about that action.
    const traffic = points.map(
      ({ kind, at, request, polled }) =>
        kind === 'response' && !polled && [streamOf(at), Math.round(Math.log2(request.size + 1))],
    );
    const asked = points.find(({ request, polled }) => request.ofPage && !polled)?.at.url;
    return faults.flatMap((action) =>
      FAULTS[action].plan(turn).map(({ steps: planned, through = from, rank }): Batch => {
        const steps = planned.map((step): Step => {
          const maxMs = quietMs - UNTIL.quietMs + (step.until?.maxMs ?? UNTIL.maxMs);
          return { action, afterAction: from, ...step, until: { ...step.until, quietMs, maxMs } } as Step;
        });
        // What a harsh fault has broken may show only in a later action.
        const last = isHarsh(action) ? Infinity : through === Infinity ? from : through;
        const done = actions.slice(Math.max(0, from - 2), last).map(({ key }) => key);
        const anywhere = steps.map(({ by, ...step }) => ({
          ...step,
          afterAction: 0,
          beforeAction: 0,
          by: by && ('link' in by ? 'link' : by),
        }));
        const sort = JSON.stringify([
          anywhere,
          through === Infinity || [done, [...new Set(traffic.map(String))].sort()],
        ]);
        // A hold in an earlier action would leave no stream to be in the middle of.
        return {
          steps,
          from: flow?.action ?? from,
          through,
          rank,
          sort,
          asked,
          passes: flow ? undefined : passesOf(steps, points),
        };
      }),
    );
  });
}

function passesOf(steps: Step[], points: Point[]): Batch['passes'] {
  const held = steps.flatMap((step) => {
    const isPassed = step.ahead !== undefined && !FAULTS[step.action].traits(step).reorders;
    return isPassed ? points.filter(({ kind, at }) => kind === step.kind && at === step.at) : [];
  });
  const endOf = ({ kind, atMs, request: { stream, endMs = Infinity } }: Point): number =>
    kind === 'frame' || stream ? atMs : endMs;
  if (held.length < steps.length) return undefined;
  return { fromMs: Math.min(...held.map(({ atMs }) => atMs)), toMs: Math.max(...held.map(endOf)) };
}

/**
 * The second can wait in the same run for the first to end. A page often offers no way on before its last answer, and
 * the second is tried again where it does.
 */
export function isQueued(first: Batch, second: Batch): boolean {
  const isAlike = first.from === second.from && first.through === second.through;
  return isAlike && first !== second && (first.passes?.toMs ?? Infinity) < (second.passes?.fromMs ?? 0);
}

/** Takes the next run's batches out of `batches`: as many as fit, each in actions of its own unless they mix. */
export function takeRun(batches: Batch[]): Batch[] {
  const run: Batch[] = [];
  for (const batch of batches) {
    const fits = (other: Batch): boolean =>
      batch.through < other.from ||
      other.through < batch.from ||
      [mixes, isQueued].some((shares) => shares(batch, other) || shares(other, batch));
    if (run.every(fits)) run.push(batch);
  }
  for (const batch of run) batches.splice(batches.indexOf(batch), 1);
  return run.sort((a, b) => a.from - b.from);
}

/** The first changes no order, and the second only holds other deliveries of the same action. */
function mixes(first: Batch, second: Batch): boolean {
  const isBeside = (a: Step, b: Step): boolean =>
    FAULTS[a.action].keepsOrder === true &&
    FAULTS[b.action].endsInReverse === true &&
    a.afterAction === b.afterAction &&
    (a.kind !== b.kind || streamOf(a.at) !== streamOf(b.at));
  const isOwn = ({ from, steps }: Batch): boolean => from === steps[0]?.afterAction;
  return isOwn(first) && isOwn(second) && first.steps.every((a) => second.steps.every((b) => isBeside(a, b)));
}

/** Gives a step that was missed a wider address, if that run shows a part of it to be an id. Returns whether it did. */
export function renamed(step: Step, trace: Trace, calm: Trace[]): boolean {
  const name = namerOf([...calm, trace]);
  const at = name(step.at);
  const isIt = (one: TraceEvent<'request'>): boolean =>
    one.action === step.afterAction && streamOf(name(one.at)) === streamOf(at);
  if (at.url === step.at.url || !eventsOf(trace, 'request').some(isIt)) return false;
  step.at = at;
  return true;
}

/** Second steps for a run that passed. Only what still came after its fault can be hit, and its recovery comes first. */
export function secondSteps(trace: Trace, calm: Trace[], planning: Planning): Batch[] {
  const name = namerOf(calm);
  const keyOf = ({ action, kind, at }: Point): string => JSON.stringify([action, kind, at]);
  const usual = new Set(pointsOf(calm[0]!, name, []).map(keyOf));
  const fromMs = eventsOf(trace, 'fault').at(-1)?.atMs ?? Infinity;
  const faults = planning.faults.filter((fault) => fault !== 'leave');
  return [false, true].flatMap((isUsual) =>
    batchesOf(
      trace,
      calm,
      { ...planning, faults },
      (point) => point.atMs > fromMs && usual.has(keyOf(point)) === isUsual,
    ).map((batch) => ({ ...batch, rank: (batch.rank ?? 0) + (isUsual ? 100 : 0) })),
  );
}

/** A second step that keeps a brief bad frame on screen: a delay of the answer that mended it. */
export function prolonging(
  trace: Trace,
  calm: Trace[],
  [first]: Step[],
  fromMs: number,
  toMs: number,
): Step | undefined {
  const isMending = ({ kind, request: { ofPage, stream, atMs, endMs = Infinity } }: Point): boolean =>
    kind === 'response' && ofPage && atMs > fromMs - 50 && (stream ? atMs : endMs) <= toMs;
  const point = pointsOf(trace, namerOf(calm), []).findLast(isMending);
  return (
    point && {
      action: 'delay',
      kind: 'response',
      at: point.at,
      afterAction: point.action,
      until: first!.until,
      optional: true,
    }
  );
}
