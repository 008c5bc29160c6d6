import type { Trial } from '../../fixtures/play/trial.js';
import type { Spec } from '../playwright/messages.js';
import type { Runner, Seen } from '../playwright/pool.js';
import type { Test } from '../search/progress.js';

/** A runner that notes what each test costs, and which have failed with no fault. */
export class Watched implements Runner {
  private readonly spentMs = new Map<string, number>();
  private readonly failed = new Map<Spec, Seen>();

  constructor(private readonly runner: Runner) {}

  get workers(): number {
    return this.runner.workers;
  }

  async run(spec: Spec, trial: Trial): Promise<Seen> {
    const seen = await this.runner.run(spec, trial);
    const { outcome, durationMs } = seen.record;
    this.spentMs.set(spec.id, (this.spentMs.get(spec.id) ?? 0) + durationMs);
    // A slow user may rightly miss what the test looks for.
    const isCalm = trial.steps.length === 0 && !trial.linger && seen.notes?.remoteWrites.length === 0;
    if (isCalm && outcome !== 'passed' && outcome !== 'skipped') this.failed.set(spec, seen);
    return seen;
  }

  /** Its latest calm run that failed. */
  failureOf({ spec }: Test): Seen | undefined {
    return this.failed.get(spec);
  }

  /** Of the tests that the search has finished with. */
  costs(tests: Test[]): Record<string, number> {
    const finished = tests.filter(({ done, skipped }) => done ?? skipped !== undefined);
    return Object.fromEntries(finished.map(({ spec: { id } }) => [id, Math.round(this.spentMs.get(id) ?? 0)]));
  }
}
