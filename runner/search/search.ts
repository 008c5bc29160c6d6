import { runBaselines, type Skipped } from './baselines.js';
import { classify, type Reading } from './classify.js';
import { isSameFinding } from './identity.js';
import { Journey, type Named } from './journey.js';
import { Plan, type Candidate } from './plan.js';
import type { Runner, Seen } from './runs.js';
import type { Settings } from './settings.js';
import { isFinal, Suspects, type Case } from './suspects.js';

/** Each run is chosen this many runs ahead, so that the plan depends on neither the workers nor their timing. */
const LOOK_AHEAD = 12;

/** Against the clock, tests are taken on this many at a time, and only their likeliest points come before the next. */
const WAVE = 10;
const FIRST_RANKS = 1.6;

export interface Attempt {
  run: number;
  candidate: Candidate;
  reading: Reading;
}

/** What a search tells as it goes. */
export interface Listener {
  planned?(): void;
  attempted?(attempt: Attempt): void;
  /** With no number, it has finished. */
  confirming?(run?: number): void;
  found?(found: Case): void;
}

interface Slot {
  candidate: Candidate;
  seen?: Promise<Seen>;
  retry?: boolean;
}

/** The runs of one call. Whatever stops it, its fields tell how far it got. */
export class Search {
  readonly attempts: Attempt[] = [];
  readonly journeys: Journey[] = [];
  readonly skipped: Skipped[] = [];
  readonly plan: Plan;
  readonly suspects: Suspects;
  /** Why it ended with something untried. */
  stopped?: 'budget' | 'time' | 'first';
  /** The scheduled runs that this call has started, and not taken from an earlier one. */
  started = 0;
  private readonly queue: Slot[] = [];
  private running = 0;
  /** Runs that have failed, and are yet to be looked into. Nothing new starts meanwhile. */
  private readonly alarms = new Set<Slot>();

  constructor(
    /** The tests that have not had their baselines. */
    readonly waiting: Named[],
    readonly settings: Settings,
    private readonly runner: Runner,
    private readonly listener: Listener = {},
  ) {
    this.plan = new Plan(settings.depth, settings.seed);
    this.suspects = new Suspects(runner);
  }

  /** How many schedules are known and untried. */
  get left(): number {
    return this.plan.left + this.queue.length;
  }

  /** The note under which it was accepted, if it was. */
  acceptance({ id, claim }: Case): string | undefined {
    return Object.entries(this.settings.accepted).find(([known]) => isSameFinding(id, known, Boolean(claim)))?.[1];
  }

  async run(): Promise<void> {
    const { queue, waiting } = this;
    while (!this.stopped) {
      while (queue.length < Math.max(LOOK_AHEAD, 2 * this.runner.workers)) {
        const candidate = this.plan.take(waiting.length > 0 ? FIRST_RANKS : undefined);
        if (!candidate) break;
        queue.push({ candidate });
      }
      this.start();
      const [next] = queue;
      if (!next && waiting.length === 0) return;
      if (!next) await this.takeOnTests();
      else if (next.seen) await this.read(next);
      else if (this.suspects.givenUp.has(next.candidate.journey)) queue.shift();
      else this.stopped = this.isLate() ? 'time' : 'budget';
    }
  }

  private isLate(): boolean {
    return performance.now() >= this.settings.deadlineMs;
  }

  private async takeOnTests(): Promise<void> {
    const wave = this.waiting.slice(0, this.settings.deadlineMs === Infinity ? undefined : WAVE);
    const results = await runBaselines(this.runner, wave, this.settings, () => this.isLate());
    for (const result of results) {
      this.waiting.splice(
        this.waiting.findIndex(({ spec }) => spec === result.spec),
        1,
      );
      if (result instanceof Journey) {
        this.journeys.push(result);
        this.plan.add(result);
      } else this.skipped.push(result);
    }
    if (results.length < wave.length) this.stopped = 'time';
    this.listener.planned?.();
  }

  /** Keeps the workers busy with the queue, in its order. */
  private start(): void {
    for (const slot of this.queue) {
      const { journey, steps } = slot.candidate;
      if (slot.seen || this.suspects.givenUp.has(journey)) continue;
      const order = journey.quickOrder(steps);
      const isFree = this.runner.remembers(order);
      const mustWait = this.running >= this.runner.workers || this.alarms.size > 0;
      if (this.stopped || (slot !== this.queue[0] && mustWait)) return;
      if (!isFree && (this.started >= this.settings.budget || this.isLate())) return;
      if (!isFree) this.started++;
      this.running++;
      slot.seen = this.runner.run(order).then((seen) => {
        this.running--;
        if (classify(seen, steps, journey).kind === 'failed') this.alarms.add(slot);
        this.start();
        return seen;
      });
      // The first to be read throws for them all.
      slot.seen.catch(() => {});
    }
  }

  private async read(slot: Slot): Promise<void> {
    const { candidate } = slot;
    const { journey, steps } = candidate;
    const { suspects, listener } = this;
    const seen = await slot.seen!;
    const reading = await suspects.read(seen, steps, journey);
    const run = this.attempts.length + 1;
    this.queue.shift();
    this.attempts.push({ run, candidate, reading });
    listener.attempted?.({ run, candidate, reading });
    if (reading.kind === 'passed') this.plan.passed(candidate, seen.notes!);
    if (reading.kind === 'unreached' && !slot.retry) this.queue.push({ candidate, retry: true });
    if (reading.kind === 'failed') {
      const { check, pageError, failures } = reading;
      const suspect = { journey, steps, run, check, pageError, failures };
      const isOutOfTime = this.isLate() && suspects.found.length > 0;
      if (!suspects.isOpen(suspect) || suspects.givenUp.has(journey) || isOutOfTime) suspects.file(suspect);
      else await this.examine(suspect);
    }
    this.alarms.delete(slot);
  }

  private async examine(suspect: Parameters<Suspects['examine']>[0]): Promise<void> {
    const { suspects, listener } = this;
    const known = suspects.found.length;
    listener.confirming?.(suspect.run);
    const found = await suspects.examine(suspect);
    listener.confirming?.();
    if (!found || this.acceptance(found) !== undefined) return;
    if (suspects.found.length > known) listener.found?.(found);
    if (this.settings.first && isFinal(found) && this.left + this.waiting.length > 0) this.stopped = 'first';
  }
}
