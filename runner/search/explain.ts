// Finds out why a confirmed failure happens, with two more runs at most.
import { causeOf, type Cause, type Evidence } from '../../core/cause/cause.js';
import { anyLike, raceOf } from '../../core/cause/race.js';
import { signOf, type Symptom } from '../../core/plan/identity.js';
import type { Script } from '../../core/stored/schedule.js';
import { eventsOf } from '../../core/trace/trace.js';
import { isViolation, type Experiment, type Reading } from './experiment.js';

interface Found {
  script: Script;
  symptom: Symptom;
  times: number;
  of: number;
  cause?: Cause;
}

/** Sets the finding's `cause`, and betters it after each run, since the search may end at any of them. */
export async function explain(experiment: Experiment, found: Found, failing: Reading): Promise<void> {
  const { steps, claim } = found.script;
  const sameIn = ({ symptoms }: Reading): Symptom | undefined =>
    symptoms.find((one) => isViolation(one) && one.check === claim?.check) ??
    symptoms.find((one) => signOf(one) === signOf(found.symptom));
  const evidenceOf = (reading: Reading): Evidence => {
    const symptom = sameIn(reading) ?? found.symptom;
    const own = isViolation(symptom) ? symptom : undefined;
    // A page that throws stops where it is, so that is where it went wrong.
    const thrown = reading.symptoms.filter(isViolation).find(({ oracle }) => oracle === 'errors');
    const violation = thrown && thrown.atMs <= (own?.atMs ?? Infinity) ? thrown : own;
    const { trace, seen } = reading;
    return { trace, violation, race: raceOf(trace, steps, violation), profile: seen.notes?.profile };
  };
  let evidence = evidenceOf(failing);
  found.cause = causeOf(evidence);

  const profiled = await experiment.play(steps, { claim, profiled: true });
  if (sameIn(profiled)) found.cause = causeOf((evidence = evidenceOf(profiled)));

  const { rival, fault } = evidence.race;
  if (!rival) return;
  const withheld = { step: fault.step, kind: rival.kind, at: anyLike(rival.at) };
  const tried = await experiment.play(steps, { claim, withheld });
  // What fails only sometimes may pass by chance.
  const isRight =
    tried.kind === 'passed' &&
    eventsOf(tried.trace, 'fault').some(({ step }) => step === fault.step) &&
    found.times === found.of;
  found.cause = causeOf({ ...evidence, withheld: sameIn(tried) ? 'failed' : isRight ? 'passed' : undefined });
}
