import type { Side } from '../../server/process/config.js';
import type { Plan } from '../playwright/messages.js';
import type { RunResult, Verdict } from '../results.js';

/** Reasons to doubt a verdict, which only a look at both sides and the config can find. */
export function warningsOf(verdict: Verdict, runs: Record<Side, RunResult[]>, { webServer }: Plan): string[] {
  const warnings: string[] = [];
  const failed = runs.before.flatMap((run) => run.checks).filter((check) => !check.passed);
  if (verdict !== 'broken' && failed.length > 0 && failed.every((check) => check.notFound)) {
    warnings.push(
      'Before failed only because an element was not found. A selector that the fix added or renamed does that ' +
        'too, so make sure, with an evidence.shot(), that this is the bug.',
    );
  }
  const madeAfter = new Set(runs.after.flatMap((run) => run.checks).map((check) => check.name));
  if (verdict === 'proven' && !failed.some((check) => madeAfter.has(check.name))) {
    warnings.push(`After never made the check "${failed[0]?.name}" that before failed.`);
  }
  if (webServer && verdict !== 'skipped') {
    const reuse = webServer.reused ? ' With reuseExistingServer it may also keep its state from side to side.' : '';
    warnings.push(
      `The config's webServer is not switched between the revisions: both sides used the same code for it.${reuse} ` +
        'If it is part of what changed, start it from `app` or `app.services`.',
    );
  }
  return warnings;
}
