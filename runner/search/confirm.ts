// From a run that went wrong to the fewest steps that make it go wrong every time.
import { longer, type Step } from '../../core/faults/index.js';
import { signOf, type Symptom } from '../../core/plan/identity.js';
import { prolonging } from '../../core/plan/tries.js';
import { claimOf, failsClaim, type Claim } from '../../core/properties/claim.js';
import { eventsOf, groupBy } from '../../core/trace/trace.js';
import type { Trial } from '../../fixtures/play/trial.js';
import type { Seen } from '../playwright/pool.js';
import { isViolation, lingerOf, type Experiment, type Reading } from './experiment.js';

export const CONFIRMATIONS = 5;

/** A failure that does not come back in this many runs is not tried further. */
const FIRST_TRIES = 2;

/** A bad state that is on screen for less than this can fall between two paints, as it does on a busy machine. */
const BRIEF_MS = 200;

/** Chance can look like a race that strikes only sometimes, so that needs this many more calm runs. */
const MORE_CONTROLS = 3;

export interface Suspect {
  steps: Step[];
  reading: Reading;
  symptom: Symptom;
}

export interface Confirmation extends Suspect {
  claim?: Claim;
  /** How many of how many repeats failed in the same way. `reading` is of one of those, if there is any. */
  times: number;
  of: number;
  /** A run in which the user does the same, with no fault. */
  control?: Seen;
}

/** Drops steps for as long as the run goes wrong in one of the same ways. */
export async function narrow(
  experiment: Experiment,
  suspect: Suspect,
  isWanted: (symptom: Symptom) => boolean,
): Promise<Suspect> {
  const { reading, symptom } = suspect;
  const signs = new Set(reading.symptoms.filter(isWanted).map(signOf));
  const wrongMs = isViolation(symptom) ? Math.max(symptom.atMs, reading.untilMs) : reading.untilMs;
  const begun = eventsOf(reading.trace, 'fault').filter(
    ({ atMs }) => atMs <= wrongMs + (isViolation(symptom) ? (symptom.durationMs ?? 0) : 0),
  );
  let best = { ...suspect, steps: suspect.steps.filter((_, index) => begun.some(({ step }) => step === index)) };

  const tooFew = new Set<string>();
  const isEnough = async (steps: Step[]): Promise<boolean> => {
    if (tooFew.has(JSON.stringify(steps))) return false;
    let tried = await experiment.play(steps);
    if (tried.kind === 'failed' && !experiment.hasVariant(steps)) tried = await experiment.settle(tried, steps);
    const same = tried.symptoms.filter((one) => signs.has(signOf(one)));
    if (same.length > 0) best = { steps, reading: tried, symptom: same[0]! };
    else tooFew.add(JSON.stringify(steps));
    return same.length > 0;
  };
  // The last action before it went wrong is the likeliest, and one step of that.
  const reduce = async (parts: Step[][]): Promise<void> => {
    if (parts.length < 2) return;
    const half = parts.length >> 1;
    const fewer =
      parts.length <= 3
        ? parts.map((part) => [part]).reverse()
        : [parts.slice(-1), parts.slice(half), parts.slice(0, half)];
    const butOne = parts.length > 2 && parts.length <= 4 ? parts.map((_, index) => parts.toSpliced(index, 1)) : [];
    for (const some of [...fewer, ...butOne]) if (await isEnough(some.flat())) return reduce(some);
  };
  await reduce([...groupBy(best.steps, ({ afterAction, beforeAction }) => afterAction ?? beforeAction).values()]);
  await reduce(best.steps.map((step) => [step]));
  return best;
}

/** Repeats a failure, looks for steps that make it surer, and sees that calm runs still do not explain it. */
export async function confirm(experiment: Experiment, suspect: Suspect): Promise<Confirmation> {
  const { steps, reading, symptom } = suspect;
  const calmly = (own: Step[], more: Partial<Trial>): Promise<Seen> =>
    experiment.addVariant(own, more).then((seen) => seen ?? experiment.addControl(more));
  // The picture needs this run anyway, and it may spare the repeats.
  const control = await calmly(steps, { recorded: true });
  if (!shows(experiment.read(reading.seen, steps), symptom)) return { ...suspect, times: 0, of: 0 };

  const { atMs = 0, durationMs = Infinity } = isViolation(symptom) ? symptom : {};
  // A brief bad frame can be caught five times by luck, so steps that make it last are preferred.
  // One that came during a hold has been painted before that ended.
  const isHeld = eventsOf(reading.trace, 'fault').some((fault) => fault.atMs <= atMs && atMs < fault.releasedMs);
  const second =
    durationMs < BRIEF_MS &&
    !isHeld &&
    prolonging(reading.trace, experiment.calm.traces, steps, atMs, atMs + durationMs);
  const isNew =
    second &&
    !steps.some(
      ({ at, afterAction }) => JSON.stringify([at, afterAction]) === JSON.stringify([second.at, second.afterAction]),
    );
  let best = isNew ? await repeat(experiment, { ...suspect, steps: [...steps, second] }) : undefined;
  const consider = async (other: Step[]): Promise<Repeats> => {
    const tried = await repeat(experiment, { ...suspect, steps: other });
    return tried.failing.length > (best?.failing.length ?? -1) ? tried : best!;
  };
  if (best?.failing.length !== CONFIRMATIONS) best = await consider(steps);
  if (best.failing.length > 1 && best.failing.length < CONFIRMATIONS) best = await consider(best.steps.map(longer));
  if (2 * best.failing.length < CONFIRMATIONS) return { ...suspect, times: best.failing.length, of: best.of };

  for (let left = best.failing.length < CONFIRMATIONS ? MORE_CONTROLS : 1; left > 0; left--)
    await calmly(best.steps, { linger: lingerOf(best.failing[0]!) });
  const failing = best.failing
    .map(({ seen }) => experiment.read(seen, best.steps))
    .filter((one) => shows(one, symptom));
  const shown = failing.find(({ seen }) => seen.record.recording) ?? failing[0] ?? reading;
  return { ...best, reading: shown, symptom: shows(shown, symptom) ?? symptom, times: failing.length, control };
}

interface Repeats extends Pick<Confirmation, 'steps' | 'claim' | 'of'> {
  failing: Reading[];
}

function shows({ symptoms }: Reading, symptom: Symptom): Symptom | undefined {
  return symptoms.find((one) => signOf(one) === signOf(symptom));
}

/** Of the ways in which a run shows one symptom, one that a kept test can tell from a calm run by itself. */
export function claimFor(experiment: Experiment, { steps, reading, symptom }: Suspect): Claim | undefined {
  if (!isViolation(symptom)) return undefined;
  const calm = experiment.calmFor(steps).flatMap(({ traces }) => traces);
  const same = [symptom, ...reading.symptoms.filter(isViolation)].filter((one) => signOf(one) === signOf(symptom));
  const claims = same.slice(0, 6).map((one) => claimOf(one, reading.trace, calm));
  return claims.find((claim) => failsClaim(claim, reading.trace) && !failsClaim(claim, calm[0] ?? [])) ?? claims[0];
}

/** Runs exactly what the schedule file would hold. */
async function repeat(experiment: Experiment, suspect: Suspect): Promise<Repeats> {
  const { steps, symptom } = suspect;
  const claim = claimFor(experiment, suspect);
  const once = async (recorded: boolean): Promise<Reading> => {
    const reading = await experiment.play(
      steps,
      claim ? { claim, recorded } : { oracles: undefined, calm: undefined, recorded },
    );
    // A recording slows the page, which may then never send what a step waits for.
    return recorded && reading.seen.notes?.missed.length ? once(false) : reading;
  };
  const times = (count: number, recorded: boolean): Promise<Reading[]> =>
    Promise.all(Array.from({ length: count }, () => once(recorded)));
  const fails = (one: Reading): boolean =>
    one.seen.record.outcome === 'check-failed' && shows(one, symptom) !== undefined;
  const readings = await times(FIRST_TRIES, true);
  if (readings.some(fails)) readings.push(...(await times(CONFIRMATIONS - FIRST_TRIES, false)));
  return { steps, claim, failing: readings.filter(fails), of: readings.length };
}
