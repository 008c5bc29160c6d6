import { HoldframeError } from '../../server/model/errors.js';
import { firstFailure } from '../report/specs.js';
import { Journey, type Named } from './journey.js';
import type { Runner, Seen } from './runs.js';
import type { Settings } from './settings.js';

export const BASELINES = 3;

/** A test that is not searched. */
export interface Skipped extends Named {
  reason: string;
  /** The spec itself says to skip it. */
  marked?: boolean;
}

const RESET_HINT = 'If the data of one run is in the way of the next, pass --reset.';

/**
 * Runs each spec with no fault. They take turns, so that data which one leaves behind shows in the others. A journey
 * written for holdframe that fails is an error, and a plain test is skipped. What `isOver` cuts short is left out.
 */
export async function runBaselines(
  runner: Runner,
  specs: Named[],
  settings: Settings,
  isOver: () => boolean,
): Promise<(Journey | Skipped)[]> {
  const observe = settings.oracles.length > 0 ? ('baseline' as const) : undefined;
  const runs = new Map(specs.map((named): [Named, Seen[]] => [named, []]));
  const turns = Array.from({ length: BASELINES }, (_, round) => specs.map((named) => ({ named, round }))).flat();
  const isSettled = ({ spec }: Named, seen: Seen[]): boolean =>
    seen.some(({ result }) => result.outcome === 'skipped' || (spec.plain && result.outcome !== 'passed'));

  const work = async (): Promise<void> => {
    for (let turn; (turn = turns.shift());) {
      const { named, round } = turn;
      const order = { spec: named.spec, trial: { steps: [], observe, linger: observe && round === 0 } };
      if (isSettled(named, runs.get(named)!) || (isOver() && !runner.remembers(order))) continue;
      runs.get(named)![round] = await runner.run(order);
    }
  };
  await Promise.all(Array.from({ length: runner.workers }, work));

  const results: (Journey | Skipped)[] = [];
  for (const [named, all] of runs) {
    const seen = all.filter(Boolean);
    const skip = seen.find(({ result }) => result.outcome === 'skipped');
    if (skip) results.push({ ...named, reason: `It is skipped: ${skip.result.reason}`, marked: true });
    else if (isSettled(named, seen)) results.push({ ...named, reason: whyItFails(seen) });
    else if (seen.length === BASELINES) results.push(await journeyOf(runner, named, seen, settings, observe));
  }
  return results;
}

/** Checks wait until all is quiet. One that then fails every time may be about a passing state, so it is tried at once. */
async function journeyOf(
  runner: Runner,
  named: Named,
  runs: Seen[],
  settings: Settings,
  observe: 'baseline' | undefined,
): Promise<Journey | Skipped> {
  const immediate: string[] = [];
  while (runs.some(failed)) {
    const checks = runs.map(({ result }) => result.outcome === 'check-failed' && firstFailure(result)!.name);
    const [check] = checks;
    if (!check || immediate.includes(check) || checks.some((other) => other !== check)) {
      throw failsByItself(named.title, runs);
    }
    immediate.push(check);
    const trial = { steps: [], immediate: [...immediate], observe };
    runs = await Promise.all(runs.map(() => runner.run({ spec: named.spec, trial })));
  }
  const baselines = runs.map(({ notes }) => notes!);
  const journey = new Journey(named, baselines, immediate, settings);
  const { usual = {}, tooNoisy = {} } = journey.calibration ?? {};
  const [noise] = Object.values(tooNoisy);
  const isBlind = named.spec.plain && noise !== undefined && Object.keys(usual).length === 0;
  return isBlind ? { ...named, reason: `It is too noisy to calibrate. ${noise}` } : journey;
}

function failed({ result, notes }: Seen): boolean {
  return result.outcome !== 'passed' || !notes;
}

function causeOf(runs: Seen[]): string {
  const { result } = runs.find(failed)!;
  const check = result.outcome === 'check-failed' ? firstFailure(result) : undefined;
  return check ? `Check "${check.name}": ${check.message}` : (result.reason ?? 'It has no app. Set `use.app`.');
}

function whyItFails(runs: Seen[]): string {
  const tally = `${runs.filter(failed).length} of ${runs.length} runs with no fault`;
  return `It fails by itself, in ${tally}.${failed(runs[0]!) ? '' : ` ${RESET_HINT}`}\n${causeOf(runs)}`;
}

export function failsByItself(title: string, runs: Seen[]): HoldframeError {
  return new HoldframeError(
    `The journey "${title}" fails by itself, in ${runs.filter(failed).length} of ${runs.length} runs with no fault. ` +
      `Make it pass every time with \`npx playwright test\` first. ${RESET_HINT}\n${causeOf(runs)}`,
  );
}
