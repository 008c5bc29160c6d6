import { pageErrorCheck } from '../../fixtures/schedule/page-errors.js';
import { firstFailure } from '../report/specs.js';
import type { Observation } from './batch-runner.js';

/** What went wrong for the user: a failed check, or an uncaught error that the plain journey lacks. */
export interface Symptom {
  check: string;
  pageError?: string;
}

export type Reading =
  | { kind: 'passed' }
  | ({ kind: 'failed' } & Symptom)
  /** A wait ran out during a hold, which is the hold's own doing. */
  | { kind: 'discarded' }
  /** It failed outside its checks, so the journey takes something for granted. */
  | { kind: 'assumption'; reason: string }
  /** A fault did not happen, so the run says nothing. */
  | { kind: 'unreached'; reason: string };

/** What a run under `steps` faults shows. `usual` has the page errors that the baselines had. */
export function classify({ result, notes }: Observation, steps: number, usual: ReadonlySet<string>): Reading {
  const reason = result.reason ?? 'The scheduled delivery never came.';
  if (!notes || notes.refused || result.outcome === 'skipped') return { kind: 'unreached', reason };
  if (notes.ranOut) return { kind: 'discarded' };
  if (notes.staged < steps) return { kind: 'unreached', reason };

  const pageError = notes.pageErrors.find((error) => !usual.has(error));
  if (result.outcome === 'check-failed') return { kind: 'failed', check: firstFailure(result)!.name };
  if (pageError !== undefined) return { kind: 'failed', check: pageErrorCheck(pageError), pageError };
  return result.outcome === 'passed' ? { kind: 'passed' } : { kind: 'assumption', reason };
}
