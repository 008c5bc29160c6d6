import { NO_BEFORE } from '../../fixtures/record.js';
import { HoldframeError } from '../../server/model/errors.js';
import { EXIT } from '../exit.js';
import { NOT_HOLDFRAME } from '../playwright/outcome.js';
import { firstFailure, SIDES } from '../report/specs.js';
import type { Results, RunResult, Scenario, Verdict } from '../results.js';

type Runs = Record<'before' | 'after', RunResult[]>;

/** The first row that fits, of the table in docs/verdicts.md. */
export function verdictOf(runs: Runs, isGuard: boolean): { verdict: Verdict; reason?: string } {
  const broken = reasonOver(runs, (side) => {
    const run = side.find(({ outcome }) => outcome === 'broken');
    return run && (run.reason ?? 'no reason was recorded');
  });
  if (broken) return { verdict: 'broken', reason: broken };

  const skipped = reasonOver(runs, (side) => (allSkipped(side) ? (side[0]?.reason ?? 'skipped') : undefined));
  if (skipped) return { verdict: 'skipped', reason: skipped };

  const flaky = reasonOver(runs, (side) => {
    const kinds = side.map(kindOf);
    const counts = [...new Set(kinds)].map(
      (kind) => `${kinds.filter((k) => k === kind).length} of ${kinds.length} ${kind}`,
    );
    return counts.length > 1 ? counts.join(', ') : undefined;
  });
  if (flaky) return { verdict: 'flaky', reason: flaky };

  const [beforeFails, afterFails] = SIDES.map((side) => runs[side][0]!.outcome === 'check-failed');
  if (beforeFails) return { verdict: afterFails ? 'not-fixed' : 'proven' };
  if (afterFails) return { verdict: 'regressed' };
  return { verdict: isGuard ? 'guarded' : 'not-reproduced' };
}

/** A reason that both sides share is told once; any other, with its side. */
function reasonOver(runs: Runs, reasonOf: (side: RunResult[]) => string | undefined): string | undefined {
  const reasons = SIDES.map((side) => reasonOf(runs[side]));
  if (reasons[0] === reasons[1]) return reasons[0];
  return SIDES.flatMap((side, index) => (reasons[index] ? `${side}: ${reasons[index]}` : [])).join('\n');
}

function kindOf(run: RunResult): string {
  return run.outcome === 'check-failed' ? `failed "${firstFailure(run)?.name}" first` : run.outcome;
}

function allSkipped(runs: RunResult[]): boolean {
  return runs.every(({ outcome }) => outcome === 'skipped');
}

/** The spec may not work at a width that holdframe added. There it is evidence only if it agrees with the user's own. */
export function withoutSay(scenario: Scenario, all: Scenario[]): Scenario {
  const { addedWidth, file, titlePath, verdict, reason, viewport } = scenario;
  if (!addedWidth || verdict === 'skipped') return scenario;
  const own = all.filter(
    (other) => !other.addedWidth && other.file === file && other.titlePath.join('\n') === titlePath.join('\n'),
  );
  // The user's own width may be in another shard.
  if (own.length > 0 ? own.some((other) => other.verdict === verdict) : holds(scenario)) return scenario;
  const why = `holdframe added the width ${viewport?.width}, so it does not count. The spec is ${verdict} there.`;
  return { ...scenario, verdict: 'skipped', reason: reason ? `${why}\n${reason}` : why };
}

function holds({ verdict }: Scenario): boolean {
  return verdict === 'proven' || verdict === 'guarded';
}

/** Throws if nothing ran because no spec has a before revision, or none is a holdframe spec. */
export function checkSomethingToProve(runs: RunResult[]): void {
  if (runs.length === 0) throw new HoldframeError('No spec found.');
  if (!allSkipped(runs)) return;
  if (runs.some(({ reason }) => reason === NO_BEFORE)) {
    throw new HoldframeError(
      'No spec has a before revision. Name the one with the bug: pass --before main, or set `revisions.before` ' +
        'in the config or with test.use().',
    );
  }
  if (runs.some(({ reason }) => reason === NOT_HOLDFRAME)) {
    throw new HoldframeError(
      "No spec found: these tests are plain Playwright. Import `test` from 'holdframe' in a spec.",
    );
  }
}

export function exitCodeOf({ scenarios: all, errors = [], shard }: Results): number {
  const scenarios = all.filter(({ addedWidth }) => !addedWidth);
  const sitsOut = (scenario: Scenario): boolean => SIDES.every((side) => allSkipped(scenario[side].runs));
  if (errors.length > 0 || !scenarios.every((scenario) => holds(scenario) || sitsOut(scenario))) return EXIT.failed;
  // What there is to prove may all be in other shards. That is for `merge` to judge.
  return scenarios.some(holds) || (shard && shard.total > 1) ? EXIT.ok : EXIT.failed;
}
