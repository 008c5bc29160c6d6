// What a run has left untried of its batches, and how one is taken apart.
import type { Step } from '../../core/faults/index.js';
import { isQueued, renamed, type Batch } from '../../core/plan/tries.js';
import { eventsOf, type Trace, type TraceEvent } from '../../core/trace/trace.js';
import { digest } from '../../server/system/paths.js';
import type { Reading } from './experiment.js';

/** A batch that a person could not get past as a whole is tried in parts, if it has no more than this many. */
const MOST_PARTS = 6;

export function isSameHold(a: Step, b: Step): boolean {
  return (
    a.ahead !== undefined &&
    b.ahead !== undefined &&
    a.afterAction === b.afterAction &&
    a.kind === b.kind &&
    a.at === b.at
  );
}

export function partsOf(batch: Batch): Batch[] {
  return batch.steps.map((step, index) => ({ ...batch, steps: [step], sort: digest([batch.sort, index]) }));
}

export function halvesOf(batch: Batch): Batch[] {
  const half = batch.steps.length >> 1;
  return [batch.steps.slice(0, half), batch.steps.slice(half)].map((steps) => ({ ...batch, steps }));
}

function faultsOf(batch: Batch, batches: Batch[], trace: Trace): TraceEvent<'fault'>[] {
  const steps = batches.flatMap((one) => one.steps);
  return eventsOf(trace, 'fault').filter(({ step }) => batch.steps.includes(steps[step]!));
}

/** Its turn never came, since the user had gone on at a hold ahead of it. */
function wasPassedOver(batch: Batch, batches: Batch[], trace: Trace): boolean {
  return batches.some(
    (other) => isQueued(other, batch) && faultsOf(other, batches, trace).some((one) => !one.prevented),
  );
}

/** The last batch that had begun when the run went wrong or astray, if it did. */
export function cutShortBy(batches: Batch[], { trace, untilMs }: Reading): Batch | undefined {
  if (untilMs === Infinity) return undefined;
  const begun = batches
    .filter((batch) => !wasPassedOver(batch, batches, trace))
    .flatMap((batch) =>
      faultsOf(batch, batches, trace).flatMap(({ atMs }) => (atMs <= untilMs ? { batch, atMs } : [])),
    );
  return begun.sort((a, b) => a.atMs - b.atMs).at(-1)?.batch ?? batches[0];
}

/** What a run that came to its end has not tried. */
export function leftOf(batches: Batch[], trace: Trace, calm: Trace[]): Batch[] {
  const steps = batches.flatMap((batch) => batch.steps);
  return batches.flatMap((batch) => {
    if (wasPassedOver(batch, batches, trace)) return batch;
    const faults = faultsOf(batch, batches, trace);
    if (faults.length === batch.steps.length && faults.every(({ prevented }) => prevented)) {
      // It may have been another hold that kept the user from going on.
      const behind = batches.flatMap((other) => (isQueued(batch, other) ? faultsOf(other, batches, trace) : []));
      if (behind.some(({ atMs }) => atMs < faults[0]!.releasedMs)) return { ...batch, passes: undefined };
      if (faults.length > 1 && faults.length <= MOST_PARTS) return partsOf(batch);
    }
    const missed = batch.steps.filter((step) => !faults.some((one) => steps[one.step] === step));
    // Of one wave, a request may wait for another's first byte. The user has gone on by then.
    const goneMs =
      eventsOf(trace, 'action').find(({ action }) => action > batch.steps[0]!.afterAction!)?.atMs ?? Infinity;
    const late = faults.flatMap(({ step, atMs }) =>
      steps[step]!.ahead && faults[0]!.atMs < goneMs && goneMs < atMs ? steps[step]! : [],
    );
    const others = [...late, ...missed.filter((step) => renamed(step, trace, calm))];
    // An earlier batch may have kept it from coming.
    const isEarlier = (other: Batch): boolean =>
      other.steps[0]!.afterAction! < batch.steps[0]!.afterAction! || isQueued(other, batch);
    return missed.length > 0 && batches.some(isEarlier)
      ? { ...batch, steps: [...late, ...missed], from: 0, passes: undefined }
      : { ...batch, steps: others };
  });
}

/** Each hold of a run at which the user could not make all the actions that it lets go, with how many they made. */
export function stoppedShort(steps: Step[], { trace, untilMs }: Reading): [Step, number][] {
  return eventsOf(trace, 'fault').flatMap(({ step: index, atMs, releasedMs }): [Step, number][] => {
    const step = steps[index]!;
    const made = eventsOf(trace, 'action').filter((one) => one.action > step.afterAction! && one.atMs < releasedMs);
    const isItsOwn = made.every((one) => one.atMs > atMs);
    return atMs < untilMs && isItsOwn && made.length < (step.ahead?.length ?? 0) ? [[step, made.length]] : [];
  });
}
