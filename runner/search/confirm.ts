import type { Step } from '../../fixtures/schedule/schedule.js';
import { firstFailure } from '../report/specs.js';
import { classify, type Symptom } from './classify.js';
import { failsByItself, orderOf, type Journey } from './journeys.js';
import type { BatchRunner, Observation } from './batch-runner.js';
import { keyOf } from './points.js';

export const CONFIRMATIONS = 5;

/** A bad state that is on screen for less than this can fall between two paints, as it does on a busy machine. */
const BRIEF_MS = 200;

/** How many responses `prolong` tries, at one run each. */
const PROLONG_TRIES = 8;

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

type Runner = Pick<BatchRunner, 'run'>;

/** Runs exactly what the schedule file would hold: there a page error is a check, and must be the first failure. */
function reproduces(seen: Observation, { journey, check }: Suspect, steps: Step[]): boolean {
  const reading = classify(seen, steps.length, journey.usualErrors);
  return seen.result.outcome === 'check-failed' && reading.kind === 'failed' && reading.check === check;
}

/** Drops steps, one at a time, for as long as the same check fails. */
export async function shrink(runner: Runner, suspect: Suspect): Promise<Suspect> {
  const { journey, steps, pageError } = suspect;
  if (steps.length === 1) return suspect;
  const shorter = steps.map((_, index) => steps.toSpliced(index, 1));
  const seen = await runner.run(shorter.map((fewer) => orderOf(journey, fewer, pageError)));
  const enough = shorter.find((fewer, index) => reproduces(seen[index]!, suspect, fewer));
  return enough ? shrink(runner, { ...suspect, steps: enough }) : suspect;
}

function isBrief({ result }: Observation): boolean {
  return (firstFailure(result)?.badFrame?.durationMs ?? Infinity) < BRIEF_MS;
}

/** Where `failing` has a brief bad frame, adds a delay in the page's recovery that keeps it on screen, if one does. */
export async function prolong(runner: Runner, suspect: Suspect, failing: Observation): Promise<Suspect | undefined> {
  if (!isBrief(failing)) return undefined;
  const { journey, steps, pageError } = suspect;
  const longer = journey.namer
    .novel(failing.notes!.deliveries)
    .filter((point) => point.kind === 'response' && point.ofPage && !steps.some((step) => keyOf(step) === keyOf(point)))
    .slice(0, PROLONG_TRIES)
    .map(({ kind, at }): Step[] => [...steps, { action: 'delay', kind, at, until: steps[0]!.until }]);
  const seen = await runner.run(longer.map((more) => orderOf(journey, more, pageError)));
  const lasting = longer.find((more, index) => reproduces(seen[index]!, suspect, more) && !isBrief(seen[index]!));
  return lasting && { ...suspect, steps: lasting };
}

/** Repeats it beside a run with no fault, and throws if that one fails too. */
export async function confirm(runner: Runner, suspect: Suspect): Promise<Confirmation> {
  const { journey, steps, pageError } = suspect;
  const repeats = Array.from({ length: CONFIRMATIONS }, () => orderOf(journey, steps, pageError));
  const [control, ...seen] = (await runner.run([orderOf(journey, [], pageError), ...repeats])) as [Observation];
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
