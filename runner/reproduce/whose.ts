// Whether a user could meet a race, or only a test that does not wait.
import type { Point } from '../../core/calm/points.js';
import type { Cause } from '../../core/cause/cause.js';
import type { Step } from '../../core/faults/index.js';
import { batchesOf } from '../../core/plan/tries.js';
import { streamOf } from '../../core/trace/step.js';
import type { Spec } from '../playwright/messages.js';
import type { Runner } from '../playwright/pool.js';
import { begin } from '../search/begin.js';
import { Experiment, isViolation, passed } from '../search/experiment.js';
import { explain } from '../search/explain.js';

const MOST_TRIES = 4;

/**
 * Makes the same deliveries late for a person, who waits for the page or does only what it offers meanwhile. Returns
 * what goes wrong for them, if anything does.
 */
export async function whatAUserMeets(
  runner: Runner,
  spec: Spec,
  late: Point[],
  quietMs: number,
): Promise<{ sentence: string; cause?: Cause } | undefined> {
  if (late.length === 0) return undefined;
  const experiment = new Experiment(runner, spec, ['ending', 'assertion'], { paced: true });
  let hasPassed = false;
  for (let tries = 0; tries < MOST_TRIES && !hasPassed; tries++) hasPassed = passed(await begin(experiment, {}));
  if (!hasPassed) return { sentence: 'The test also fails when it waits for the page before each action.' };

  const { traces } = experiment.calm;
  // The action to which a request belongs may differ by one where the test does not wait.
  const distanceOf = ({ kind, at, afterAction = 0 }: Step): number =>
    Math.min(
      ...late.map((one) =>
        one.kind === kind && streamOf(one.at) === streamOf(at) ? Math.abs(one.action - afterAction) : 2,
      ),
    );
  const all = batchesOf(traces[0]!, traces, { faults: ['delay', 'overtake'], quietMs, suite: [], minds: false })
    .map(({ steps }) => steps.filter((step) => distanceOf(step) < 2 && !step.pauses))
    .filter((steps) => steps.length > 0)
    .sort((a, b) => distanceOf(a[0]!) - distanceOf(b[0]!));
  // Of two like requests in one action, only one may have to be late.
  const exact = late.map(({ kind, at, action }): Step => ({
    action: 'delay',
    kind,
    at,
    afterAction: action,
    until: all[0]?.[0]!.until,
  }));
  const distinct = new Map(
    [exact, ...all].map((steps) => [
      JSON.stringify(steps.map((one) => [one.action, one.kind, one.at, one.afterAction, one.ahead])),
      steps,
    ]),
  );
  for (const steps of [...distinct.values()].slice(0, MOST_TRIES)) {
    const { kind } = await experiment.settle(await experiment.play(steps), steps);
    const again = kind === 'failed' ? await experiment.play(steps) : undefined;
    const symptom = again?.symptoms[0];
    if (!symptom) continue;
    const found: Parameters<typeof explain>[1] = { script: { steps }, symptom, times: 2, of: 2 };
    await explain(experiment, found, again);
    const sentence = isViolation(symptom) ? symptom.sentence : `The check '${symptom}' fails when all is quiet.`;
    return { sentence, cause: found.cause };
  }
  return undefined;
}
