// Which run of a first pass comes next: a few for each test, each with mild faults at many deliveries.
import type { FaultName, Step } from '../../core/faults/index.js';
import { takeRun, type Batch } from '../../core/plan/tries.js';
import type { Job } from './crew.js';
import { isSameHold } from './parts.js';
import type { Test } from './progress.js';

/** What a run has left: the batches of which it said nothing, and how many actions a user made who could not make all. */
export interface Rest {
  again: Batch[];
  stopped: [Step, number][];
}

export interface Work {
  /** Makes the test's calm run. */
  begin(test: Test): Promise<unknown>;
  plan(test: Test, faults: FaultName[]): Batch[];
  attempt(test: Test, batches: Batch[]): Promise<Rest>;
  /** These need no run, since others have shown all that they would. */
  spare(batches: Batch[]): void;
}

interface Turn {
  test: Test;
  waiting: Batch[];
  running: number;
  /** It has come to `leave`. */
  leaves?: boolean;
}

export class FirstPass {
  private readonly turns: Turn[] = [];
  private beginning = 0;

  constructor(
    private readonly tests: Test[],
    private readonly faults: FaultName[],
    private readonly work: Work,
  ) {}

  /** Each worker has a test of its own while there are any, so that a suspect in one stops no other. Then they share. */
  next(): Job | undefined {
    const open = this.turns.filter(({ test }) => test.experiment && test.skipped === undefined && !test.done);
    const idle = open.filter(({ running }) => running === 0);
    const own = idle.find(({ waiting }) => waiting.length > 0);
    if (own) return () => this.run(own);
    const fresh = this.tests[this.turns.length];
    if (fresh) return () => this.begin(fresh);

    // `leave` needs the controls of the whole suite, and a test that is left halfway may not tidy up after itself.
    const ready = this.beginning === 0 ? idle[0] : undefined;
    if (ready) return () => Promise.resolve(this.goOn(ready));
    const [longest] = open.toSorted((a, b) => b.waiting.length - a.waiting.length);
    return longest?.waiting.length ? () => this.run(longest) : undefined;
  }

  private async begin(test: Test): Promise<void> {
    const turn: Turn = { test, waiting: [], running: 1 };
    this.turns.push(turn);
    this.beginning++;
    await this.work.begin(test).finally(() => (this.beginning--, turn.running--));
    if (test.experiment) this.plan(turn);
  }

  private plan(turn: Turn): void {
    const faults = this.faults.filter((fault) => (fault === 'leave') === Boolean(turn.leaves));
    turn.waiting = this.work.plan(turn.test, faults);
    this.noteProgress(turn);
  }

  private goOn(turn: Turn): void {
    turn.leaves = true;
    this.plan(turn);
  }

  private noteProgress({ test, waiting, running, leaves }: Turn): void {
    if (waiting.length + running > 0) return;
    test.lacksOnlyLeave = true;
    if (leaves || !this.faults.includes('leave')) test.done = true;
  }

  private async run(turn: Turn): Promise<void> {
    turn.running++;
    // A run that is stopped stays under way, so that its test is never taken for done.
    const { again, stopped } = await this.work.attempt(turn.test, takeRun(turn.waiting));
    turn.running--;
    // If a person gets only so far, it is no matter how much further they would.
    const isCovered = (step: Step): boolean =>
      stopped.some(([other, made]) => isSameHold(step, other) && made <= step.ahead!.length);
    const isMoot = ({ steps }: Batch): boolean =>
      steps[0]!.ahead !== undefined && steps.every((step) => !step.ahead || isCovered(step));
    this.work.spare(turn.waiting.filter(isMoot));
    turn.waiting = [...again, ...turn.waiting.filter((batch) => !isMoot(batch))];
    this.noteProgress(turn);
  }
}
