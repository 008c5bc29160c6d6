// How a batch is taken apart, when a run has said nothing of it as a whole.
import type { Step } from '../../core/faults/index.js';
import type { Batch } from '../../core/plan/tries.js';
import { digest } from '../../server/system/paths.js';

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
