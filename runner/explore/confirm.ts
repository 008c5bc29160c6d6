import type { Step } from '../../fixtures/schedule/schedule.js';
import { classify, type Symptom } from './classify.js';
import { failsByItself, orderOf, type Journey } from './journeys.js';
import type { Lab, Observation } from './lab.js';

export const CONFIRMATIONS = 5;

/** A run that failed once. */
export interface Suspect extends Symptom {
  journey: Journey;
  steps: Step[];
  /** Its number among the scheduled runs. */
  run: number;
}

export interface Confirmation {
  /** How many of the repeats failed in the same way. */
  times: number;
  /** One of those, and a run with no fault. */
  failing?: Observation;
  control: Observation;
}

type Runner = Pick<Lab, 'run'>;

/** Runs exactly what the schedule file would hold: there a page error is a check, and must be the first failure. */
function reproduces(seen: Observation, { journey, check }: Suspect, steps: Step[]): boolean {
  const reading = classify(seen, steps.length, journey.usualErrors);
  return seen.result.outcome === 'check-failed' && reading.kind === 'failed' && reading.check === check;
}

/** Drops steps, one at a time, for as long as the same check fails. */
export async function shrink(lab: Runner, suspect: Suspect): Promise<Suspect> {
  const { journey, steps, pageError } = suspect;
  if (steps.length === 1) return suspect;
  const shorter = steps.map((_, index) => steps.toSpliced(index, 1));
  const seen = await lab.run(shorter.map((fewer) => orderOf(journey, fewer, pageError)));
  const enough = shorter.find((fewer, index) => reproduces(seen[index]!, suspect, fewer));
  return enough ? shrink(lab, { ...suspect, steps: enough }) : suspect;
}

/** Repeats it beside a run with no fault, and throws if that one fails too. */
export async function confirm(lab: Runner, suspect: Suspect): Promise<Confirmation> {
  const { journey, steps, pageError } = suspect;
  const repeats = Array.from({ length: CONFIRMATIONS }, () => orderOf(journey, steps, pageError));
  const [control, ...seen] = (await lab.run([orderOf(journey, [], pageError), ...repeats])) as [Observation];
  if (control.result.outcome !== 'passed') {
    // An error that the baselines happened to lack.
    if (pageError === undefined || !control.notes?.pageErrors.includes(pageError)) {
      throw failsByItself(journey.title, [control], 1);
    }
    journey.usualErrors.add(pageError);
    return { times: 0, control };
  }
  const failing = (seen as Observation[]).filter((one) => reproduces(one, suspect, steps));
  const withFrame = failing.find(({ result }) => result.checks.some(({ badFrame }) => badFrame?.path));
  return { times: failing.length, failing: withFrame ?? failing[0], control };
}
