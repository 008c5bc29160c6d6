import type { Claim } from '../../fixtures/oracles/index.js';
import type { Step } from '../../fixtures/schedule/schedule.js';
import { UNTIL } from '../../fixtures/schedule/step.js';
import type { Trial } from '../../fixtures/schedule/trial.js';
import { firstFailure } from '../report/specs.js';
import { classify, COMPARING, type Symptom } from './classify.js';
import type { Journey } from './journey.js';
import { keyOf } from './points.js';
import type { Runner, Seen } from './runs.js';

export const CONFIRMATIONS = 5;

/** A failure that does not come back in this many runs is not tried further. */
const FIRST_TRIES = 2;

/** A bad state that is on screen for less than this can fall between two paints, as it does on a busy machine. */
const BRIEF_MS = 200;

/** How many deliveries `prolong` tries, at one run each. */
const PROLONG_TRIES = 8;

/** A run that failed once. */
export interface Suspect extends Symptom {
  journey: Journey;
  steps: Step[];
  /** Its number among the scheduled runs. */
  run: number;
  claim?: Claim;
}

export interface Confirmation {
  steps: Step[];
  /** How many of how many repeats failed in the same way. */
  times: number;
  of: number;
  /** One of those. */
  failing?: Seen;
}

/** Runs exactly what the schedule file would hold. */
export function replay(runner: Runner, suspect: Suspect, steps: Step[], more?: Partial<Trial>): Promise<Seen> {
  const { journey } = suspect;
  return runner.run(journey.order({ ...journey.script(steps, suspect), ...more }));
}

/** In a schedule, a page error or a claim is a check, and must be the first failure. */
export function reproduces(seen: Seen, { journey, check }: Suspect, steps: Step[]): boolean {
  const reading = classify(seen, steps, journey);
  return seen.result.outcome === 'check-failed' && reading.kind === 'failed' && reading.check === check;
}

/** Learns what the test does for a user who is in no hurry. Whatever goes wrong then is not a fault's doing. */
export async function trySlowUser(runner: Runner, journey: Journey): Promise<void> {
  const trial: Trial = { ...journey.script([]), slow: true, observe: 'baseline', linger: true };
  const { result, notes } = await runner.run(journey.order(trial));
  const failure = notes?.observation?.failure;
  journey.fleeting = [...(notes?.missed ?? []), ...(failure?.location ? [failure.location] : [])];
  if (result.outcome === 'passed') journey.learn(notes?.observation);
  else if (failure) journey.distrust(COMPARING, `The test has to be quick, or it fails at ${failure.location}.`);
}

/** Drops steps, one at a time, for as long as the same check fails. */
export async function shrink(runner: Runner, suspect: Suspect): Promise<Suspect> {
  const { steps } = suspect;
  if (steps.length === 1) return suspect;
  const shorter = steps.map((_, index) => steps.toSpliced(index, 1));
  const seen = await Promise.all(shorter.map((fewer) => replay(runner, suspect, fewer)));
  const enough = shorter.find((fewer, index) => reproduces(seen[index]!, suspect, fewer));
  return enough ? shrink(runner, { ...suspect, steps: enough }) : suspect;
}

/**
 * Repeats a failure, and looks for steps that make it surer. A brief bad frame can be caught five times by luck, so
 * steps that make it last are preferred. Failing that, longer holds may settle what timing decided.
 */
export async function steadiest(runner: Runner, suspect: Suspect): Promise<Confirmation> {
  let best = await repeat(runner, suspect, suspect.steps);
  const lasting = best.failing && isBrief(best.failing) && (await prolong(runner, suspect, best.failing));
  const consider = async (steps: Step[]): Promise<void> => {
    const other = await repeat(runner, suspect, steps);
    if (other.times === CONFIRMATIONS || other.times > best.times) best = other;
  };
  if (lasting) await consider(lasting);
  if (best.times > 1 && best.times < CONFIRMATIONS) await consider(best.steps.map(longer));
  return best;
}

async function repeat(runner: Runner, suspect: Suspect, steps: Step[]): Promise<Confirmation> {
  const times = (count: number, recorded?: boolean): Promise<Seen[]> =>
    Promise.all(Array.from({ length: count }, () => replay(runner, suspect, steps, { recorded })));
  const fails = (seen: Seen): boolean => reproduces(seen, suspect, steps);
  // A recording slows the page, which may then never send what a step waits for.
  const reached = async (seen: Seen): Promise<Seen> =>
    classify(seen, steps, suspect.journey).kind === 'unreached' ? replay(runner, suspect, steps) : seen;
  const runs = await Promise.all((await times(FIRST_TRIES, true)).map(reached));
  if (runs.some(fails)) runs.push(...(await times(CONFIRMATIONS - FIRST_TRIES)));
  const failing = runs.filter(fails);
  const withFrame = failing.find(({ result }) => result.checks.some(({ badFrame }) => badFrame?.path));
  return { steps, times: failing.length, of: runs.length, failing: withFrame ?? failing[0] };
}

function isBrief({ result }: Seen): boolean {
  const { badFrame, seen } = firstFailure(result) ?? {};
  return ((badFrame ?? seen)?.durationMs ?? Infinity) < BRIEF_MS;
}

/** Adds a delay in the page's recovery that keeps a brief bad frame on screen, if one does. */
async function prolong(runner: Runner, suspect: Suspect, failing: Seen): Promise<Step[] | undefined> {
  const { journey, steps } = suspect;
  const tries = journey.namer
    .novel(failing.notes!)
    .filter((point) => point.kind === 'response' && point.ofPage && !steps.some((step) => keyOf(step) === keyOf(point)))
    .sort((a, b) => Number(a.polled) - Number(b.polled))
    .slice(0, PROLONG_TRIES)
    .map(({ kind, at }): Step[] => [...steps, { action: 'delay', kind, at, until: steps[0]!.until }]);
  while (tries.length > 0) {
    const some = tries.splice(0, runner.workers);
    const seen = await Promise.all(some.map((more) => replay(runner, suspect, more)));
    const lasting = some.find((more, index) => reproduces(seen[index]!, suspect, more) && !isBrief(seen[index]!));
    if (lasting) return lasting;
  }
  return undefined;
}

function longer(step: Step): Step {
  const { quietMs, maxMs } = { ...UNTIL, ...step.until };
  return { ...step, until: { quietMs: 3 * quietMs, maxMs: maxMs + 2 * quietMs } };
}
