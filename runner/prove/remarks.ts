import { newPageErrors, stagesFault, type Judged } from '../../fixtures/evidence/broken.js';
import type { Side } from '../../server/process/config.js';
import type { Plan } from '../playwright/messages.js';
import type { Verdict } from '../results.js';

type Runs = Record<Side, Judged[]>;

/** Reasons to doubt a verdict, which only a look at both sides and the config can find. */
export function warningsOf(verdict: Verdict, runs: Runs, { webServer }: Pick<Plan, 'webServer'>): string[] {
  const warnings: string[] = [];
  const failed = runs.before.flatMap((run) => run.checks).filter((check) => !check.passed);
  if (verdict !== 'broken' && failed.length > 0 && failed.every((check) => check.notFound)) {
    warnings.push(
      'Before failed only because an element was not found. A selector that the fix added or renamed does that ' +
        'too, so make sure, with an evidence.shot(), that this is the bug.',
    );
  }
  const [thrown] = verdict === 'proven' || verdict === 'guarded' ? newPageErrors(runs) : [];
  if (thrown) warnings.push(`After has an uncaught error that before lacks: ${thrown}`);
  if (webServer && verdict !== 'skipped') {
    const reuse = webServer.reused ? ' With reuseExistingServer it may also keep its state from side to side.' : '';
    warnings.push(
      `The config's webServer is not switched between the revisions: both sides used the same code for it.${reuse} ` +
        'If it is part of what changed, start it from `app` or `app.services`.',
    );
  }
  return warnings;
}

/** What a verdict that holds does not show. */
export function notesOf(verdict: Verdict, { before, after }: Runs, isAddedWidth = false): string[] {
  const notes: string[] = [];
  if (verdict === 'proven' && !stagesFault([...before, ...after])) {
    notes.push('No race was staged: the spec has no fault, so this shows only that the revisions differ.');
  }
  if ((verdict === 'proven' || verdict === 'guarded') && before.length === 1 && !isAddedWidth) {
    notes.push('Each side ran once (--repeat 1), so luck and left-over state are not ruled out.');
  }
  return notes;
}
