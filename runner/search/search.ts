import type { Step } from '../../fixtures/schedule/schedule.js';
import { plural } from '../report/wording.js';
import type { Progress } from '../terminal/progress.js';
import { oneLine, paint } from '../terminal/text.js';
import type { ExploreCall } from './call.js';
import { Suspects } from './suspects.js';
import { classify, type Reading } from './classify.js';
import { orderOf, type Journey } from './journeys.js';
import type { BatchRunner, Observation } from './batch-runner.js';
import { Plan, stepsAt, type Trial } from './plan.js';
import { READING_TONES, sentenceOf, stepsInWords } from './wording.js';

/** Runs to a start of Playwright. The first batches are small, since the likeliest points come first. */
const BATCHES = [4, 8, 16];

export interface Attempt {
  run: number;
  trial: Trial<Journey>;
  reading: Reading;
}

/** The scheduled runs of one call. Whatever stops it, its fields tell how far it got. */
export class Search {
  readonly attempts: Attempt[] = [];
  readonly plan: Plan<Journey>;
  readonly suspects: Suspects;
  /** Trials that were not reached, and have one more try. */
  private readonly retries: Trial<Journey>[] = [];

  constructor(
    private readonly journeys: Journey[],
    private readonly call: Pick<ExploreCall, 'faults' | 'depth' | 'budget' | 'seed' | 'first' | 'quietMs'>,
    private readonly runner: Pick<BatchRunner, 'run'>,
    private readonly progress: Pick<Progress, 'line' | 'status'>,
  ) {
    const steps = journeys.map((journey): [Journey, Step[]] => [journey, stepsAt(journey.namer.shared(), call)]);
    this.plan = new Plan(steps, call.depth, call.seed);
    this.suspects = new Suspects(runner);
  }

  async run(): Promise<void> {
    const { call, suspects, attempts } = this;
    for (let round = 0; ; round++) {
      const room = Math.min(BATCHES[round] ?? BATCHES.at(-1)!, call.budget - attempts.length);
      const again = this.retries.splice(0, room);
      const batch = [...again, ...this.plan.take(room - again.length)];
      if (batch.length === 0) return;
      await this.runBatch(batch, again);
      while (suspects.waiting.length > 0) {
        const found = await suspects.examineNext(({ run }) => this.status(0, `confirming run ${run}`));
        if (found) this.progress.line(`${paint('bad', 'Found:')} ${oneLine(sentenceOf(found))}`);
        if (found && call.first) return suspects.fileWaiting();
      }
      this.progress.line(paint('quiet', this.standing(0)));
    }
  }

  private async runBatch(batch: Trial<Journey>[], again: Trial<Journey>[]): Promise<void> {
    const start = this.attempts.length;
    const read = ({ journey, steps }: Trial<Journey>, seen: Observation): Reading =>
      classify(seen, steps.length, journey.usualErrors);
    const unheard = new Set(batch.keys());
    const hear = (index: number, seen: Observation): void => {
      if (!unheard.delete(index)) return;
      this.note({ run: start + index + 1, trial: batch[index]!, reading: read(batch[index]!, seen) });
      this.status(unheard.size);
    };
    this.status(unheard.size);
    const orders = batch.map(({ journey, steps }) => orderOf(journey, steps));
    // In the batch's order, not in that of the workers, so that the plan does not depend on them.
    (await this.runner.run(orders, hear)).forEach((seen, index) => {
      hear(index, seen);
      const trial = batch[index]!;
      const { kind } = read(trial, seen);
      if (kind === 'unreached' && !again.includes(trial)) this.retries.push(trial);
      if (kind !== 'passed') return;
      this.plan.passed(trial, () => stepsAt(trial.journey.namer.novel(seen.notes!.deliveries), this.call));
    });
  }

  private note(attempt: Attempt): void {
    const { run, trial, reading } = attempt;
    this.attempts.push(attempt);
    if (reading.kind === 'failed') {
      this.suspects.waiting.push({ ...trial, run, check: reading.check, pageError: reading.pageError });
    }
    const kind = paint(READING_TONES[reading.kind], reading.kind.padEnd('assumption'.length));
    const where = this.journeys.length > 1 ? `${trial.journey.title}: ` : '';
    this.progress.line(`${String(run).padStart(5)}  ${kind}  ${oneLine(where + stepsInWords(trial.steps))}`);
  }

  private status(running: number, doing?: string): void {
    this.progress.status([this.standing(running), doing].filter(Boolean).join(', '));
  }

  private standing(running: number): string {
    const done = this.attempts.length;
    const left = Math.min(this.call.budget - done, running + this.retries.length + this.plan.left);
    return `${plural(done, 'run')} done, ${left} left, ${plural(this.suspects.found.length, 'finding')}`;
  }
}
