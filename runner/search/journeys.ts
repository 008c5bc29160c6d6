import type { Script, Step } from '../../fixtures/schedule/schedule.js';
import { HoldframeError } from '../../server/model/errors.js';
import type { Plan, Spec } from '../playwright/messages.js';
import { firstFailure } from '../report/specs.js';
import { scrubberFor } from '../scrub.js';
import type { BatchRunner, Observation, Order } from './batch-runner.js';
import { Namer } from './points.js';

export const BASELINES = 3;

/** A spec that passes by itself, and what its baselines taught. */
export interface Journey {
  id: string;
  spec: Spec;
  /** Scrubbed, as are `file` and `project`. It has the titles of its groups only where another journey would share it. */
  title: string;
  file: string;
  project: string;
  namer: Namer;
  /** The uncaught errors that it has with no fault. */
  usualErrors: Set<string>;
  immediate: string[];
}

export function orderOf(
  { spec, immediate }: Pick<Journey, 'spec' | 'immediate'>,
  steps: Step[],
  pageError?: string,
): Order {
  const script: Script = { pageError, immediate: immediate.length > 0 ? immediate : undefined, steps };
  return { spec, script };
}

/** Runs the baselines, and throws unless each passes. */
export async function findJourneys(
  runner: BatchRunner,
  onRun: () => void,
): Promise<{ plan: Plan; journeys: Journey[]; revision: Observation['revision'] }> {
  const { plan, seen } = await runner.survey(BASELINES, onRun);
  const scrub = scrubberFor(plan);
  const specs = plan.specs.filter(({ id }) => seen.get(id)!.some(({ result }) => result.outcome !== 'skipped'));
  if (specs.length === 0) {
    const reason = [...seen.values()][0]?.[0]?.result.reason;
    throw new HoldframeError(`No journey found${reason ? `: every selected spec is skipped (${reason})` : ''}.`);
  }
  const journeys: Journey[] = [];
  for (const spec of specs) {
    const last = spec.titlePath.at(-1)!;
    const isShared = specs.some(
      (other) => other.titlePath.at(-1) === last && other.titlePath.join() !== spec.titlePath.join(),
    );
    const title = scrub(isShared ? spec.titlePath.join(' › ') : last);
    const { runs, immediate } = await passingBaselines(runner, spec, title, seen.get(spec.id)!, onRun);
    journeys.push({
      id: spec.id,
      spec,
      title,
      file: scrub(spec.file),
      project: scrub(spec.project),
      namer: new Namer(runs.map(({ notes }) => notes!.deliveries)),
      usualErrors: new Set(runs.flatMap(({ notes }) => notes!.pageErrors)),
      immediate,
    });
  }
  return { plan, journeys, revision: seen.get(specs[0]!.id)![0]!.revision };
}

/** Checks wait until all is quiet. One that then fails every time may be about a passing state, so it is tried at once. */
async function passingBaselines(
  runner: BatchRunner,
  spec: Spec,
  title: string,
  runs: Observation[],
  onRun: () => void,
): Promise<{ runs: Observation[]; immediate: string[] }> {
  const immediate: string[] = [];
  for (;;) {
    const failed = runs.filter(({ result, notes }) => result.outcome !== 'passed' || !notes);
    if (failed.length === 0) return { runs, immediate };
    const checks = runs.map(({ result }) => result.outcome === 'check-failed' && firstFailure(result)!.name);
    const [check] = checks;
    if (!check || immediate.includes(check) || checks.some((other) => other !== check)) {
      throw failsByItself(title, failed, runs.length);
    }
    immediate.push(check);
    runs = await runner.run(
      runs.map(() => orderOf({ spec, immediate }, [])),
      onRun,
    );
  }
}

export function failsByItself(title: string, failed: Observation[], of: number): HoldframeError {
  const { result } = failed[0]!;
  const check = result.outcome === 'check-failed' ? firstFailure(result) : undefined;
  const why = check ? `Check "${check.name}": ${check.message}` : (result.reason ?? 'It has no app. Set `use.app`.');
  return new HoldframeError(
    `The journey "${title}" fails by itself, in ${failed.length} of ${of} runs with no fault. ` +
      `Make it pass every time with \`npx playwright test\` first.\n${why}`,
  );
}
