import { isWorkerDeath } from '../../fixtures/playwright/messages.js';
import type { Outcome, RunRecord } from '../../fixtures/record.js';
import { scrub } from '../door.js';
import type { Ending } from './messages.js';

export const NOT_HOLDFRAME = "it does not use the `test` of 'holdframe', so it cannot run on a revision";

/** A worker's record, held against what Playwright saw. The record is made before the test is over, or never. */
export function crossCheck(ending: Ending): RunRecord {
  const { status, expectedStatus, record } = ending;
  const errors = scrub(ending.errors.join('\n'));
  const as = (outcome: Outcome, reason: string): RunRecord => ({ ...(record ?? emptyRecord()), outcome, reason });

  if (record?.outcome === 'broken') return record;
  if (isWorkerDeath(errors)) return as('broken', errors);
  if (status === 'interrupted') return as('broken', 'Playwright stopped before the run was over.');
  if (status === 'skipped' && (!record || record.outcome === 'passed')) return as('skipped', whySkipped(ending));
  if (!record) {
    return status === expectedStatus ? as('skipped', NOT_HOLDFRAME) : as('broken', errors || `The test ${status}.`);
  }

  if (record.outcome === 'check-failed') {
    if (status === 'passed' || status === 'skipped') {
      return as('broken', `A check failed, but Playwright counts the test as ${status}.`);
    }
    // The check was the first failure, and a teardown may well trip over the same bug.
    const late = ending.teardownError && scrub(ending.teardownError).split('\n')[0];
    // A claim, and a watch that lasts to the end, fail among the teardowns.
    if (!late || record.checks.some(({ message }) => message && late.includes(scrub(message).split('\n')[0]!)))
      return record;
    return { ...record, warnings: [...record.warnings, `After the failed check, also: ${late}`] };
  }
  if (status === 'failed' || status === 'timedOut') return as('broken', errors || `The test ${status}.`);
  if (status === 'passed' && expectedStatus === 'failed') {
    return as('broken', 'It passed, but is marked with test.fail(). Remove that: the before side needs no mark.');
  }
  return record;
}

/** How the reason begins for a run that Playwright ended without. */
export const NEVER_RAN = 'It never ran.';

/** The record of a run that Playwright never reported. */
export function missingRun(reason: string): RunRecord {
  return { ...emptyRecord(), reason };
}

function emptyRecord(): RunRecord {
  return { outcome: 'broken', checks: [], shots: [], warnings: [], durationMs: 0, timeline: [] };
}

function whySkipped({ annotations }: Ending): string {
  const mark = annotations.find(({ type }) => type === 'skip' || type === 'fixme');
  if (!mark) return 'an earlier test of its serial group, or a beforeAll hook, failed';
  return mark.description ?? `marked with test.${mark.type}()`;
}
