import { createHash } from 'node:crypto';
import { KINDS_OF, UNTIL, type Fault, type Step } from '../../fixtures/schedule/schedule.js';
import type { ExploreCall } from './call.js';
import { keyOf, type Point } from './points.js';

export interface Trial<Journey> {
  journey: Journey;
  steps: Step[];
}

/** Each fault at each point that it can happen to. The faults take turns, so that a small budget reaches them all. */
export function stepsAt(points: Point[], { faults, quietMs }: Pick<ExploreCall, 'faults' | 'quietMs'>): Step[] {
  const until = { quietMs, maxMs: quietMs + UNTIL.maxMs - UNTIL.quietMs };
  return inTurns(
    faults.map((action) => {
      const fitting = points.filter(({ kind }) => KINDS_OF[action].includes(kind));
      const ordered =
        action === 'split'
          ? fitting.filter(({ splittable }) => splittable).sort((a, b) => Number(b.wide) - Number(a.wide))
          : fitting.filter(({ middle }) => !middle);
      return ordered.map((point) => ({ ...stepAt(point, action), until }));
    }),
  );
}

function stepAt({ kind, at, ofPage }: Point, action: Fault): Step {
  // Where the page calls a service, that is its backend. Where the app does, the service is a third party.
  const service = action === 'restart' && ofPage && at.service ? { service: at.service } : {};
  return { action, kind, at, ...service };
}

function inTurns<T>(lists: T[][]): T[] {
  const rounds = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: rounds }, (_, round) => lists.flatMap((list) => list.slice(round, round + 1))).flat();
}

/**
 * What to try next: every single step, and then a schedule that has passed with one step more, chosen by the seed.
 * It depends on what the runs showed, and not on their timing or on the number of workers.
 */
export class Plan<Journey extends { id: string }> {
  readonly singles: Trial<Journey>[];
  private taken = 0;
  private readonly stepsOf: Map<Journey, Step[]>;
  /** Those whose last step is at traffic that only their other steps cause, and the rest. */
  private readonly deeper: [Ranked<Journey>[], Ranked<Journey>[]] = [[], []];
  private readonly known = new Set<string>();

  constructor(
    journeys: [Journey, Step[]][],
    private readonly depth: number,
    private readonly seed: number,
  ) {
    this.stepsOf = new Map(journeys);
    this.singles = inTurns(journeys.map(([journey, steps]) => steps.map((step) => ({ journey, steps: [step] }))));
  }

  get deeperCount(): number {
    return this.known.size;
  }

  /** How many are known and untried. */
  get left(): number {
    return Math.max(0, this.singles.length - this.taken) + this.deeper[0].length + this.deeper[1].length;
  }

  /** Singles and deeper ones never share a batch: the second are made from the results of the first. */
  take(count: number): Trial<Journey>[] {
    const trials = this.singles.slice(this.taken, this.taken + count);
    this.taken += trials.length;
    if (trials.length > 0) return trials;
    for (const list of this.deeper) list.sort((a, b) => a.rank - b.rank);
    const [novel, usual] = this.deeper;
    while (trials.length < count && this.left > 0) {
      const list = usual.length === 0 || (novel.length > 0 && this.taken % 3 > 0) ? novel : usual;
      trials.push(list.pop()!.trial);
      this.taken++;
    }
    return trials;
  }

  /** Notes that a trial passed. `novel` gives the steps at the traffic that it alone had. */
  passed({ journey, steps }: Trial<Journey>, novel: () => Step[]): void {
    if (steps.length >= this.depth) return;
    const used = new Set(steps.map(keyOf));
    [novel(), this.stepsOf.get(journey)!].forEach((more, list) => {
      for (const step of more.filter((other) => !used.has(keyOf(other)))) {
        const trial = { journey, steps: [...steps, step] };
        const names = trial.steps.map((one) => one.action + keyOf(one)).sort();
        const digest = createHash('sha256').update(`${this.seed} ${journey.id} ${names.join()}`).digest();
        if (this.known.has(digest.toString('base64'))) continue;
        this.known.add(digest.toString('base64'));
        this.deeper[list]!.push({ trial, rank: digest.readUIntBE(0, 6) });
      }
    });
  }
}

interface Ranked<Journey> {
  trial: Trial<Journey>;
  rank: number;
}
