import { stepsInWords, type Step } from '../../core/faults/index.js';
import type { Batch } from '../../core/plan/tries.js';
import { eventsOf } from '../../core/trace/trace.js';
import type { Reading } from './experiment.js';
import type { Aside, Findings } from './findings.js';

type State = 'planned' | 'tried' | 'blamed' | 'unreached' | 'discarded';

/** How many of a run's steps its title names. */
const NAMED = 3;

/** What became of each point of a search, and of each run. A point is one fault at one delivery. */
export class Ledger {
  readonly runs: Findings['tried'] = [];
  readonly assumptions: Aside[] = [];
  readonly unreached: Aside[] = [];
  /** The points that others stand for. */
  equivalent = 0;
  private readonly points = new Map<Step, State>();
  /** The last step of each schedule of several faults. */
  private readonly deeper = new Set<Step>();
  private readonly others = new WeakSet<Step>();

  plan({ steps }: Batch, depth: number): void {
    for (const step of depth > 1 ? steps.slice(0, -1) : []) this.others.add(step);
    if (depth > 1) this.deeper.add(steps.at(-1)!);
    for (const step of steps) if (!this.others.has(step) && !this.points.has(step)) this.points.set(step, 'planned');
  }

  /** Returns the run's number. */
  add(test: string, steps: Step[], { kind, trace }: Reading): number {
    const more = steps.length > NAMED ? `, and ${steps.length - NAMED} more` : '';
    return this.runs.push({
      run: this.runs.length + 1,
      test,
      title: stepsInWords(steps.slice(0, NAMED), trace) + more,
      result: kind,
    });
  }

  /** Notes what a run of `all` showed of some of its steps. */
  conclude(test: string, steps: Step[], { kind, trace, reason = '', seen }: Reading, all: Step[]): void {
    const played = new Set(eventsOf(trace, 'fault').map(({ step }) => all[step]));
    for (const step of steps) {
      const aside = { title: stepsInWords([step]), test, reason };
      if (kind === 'unreached' || !played.has(step)) {
        if (this.points.get(step) !== 'planned') continue;
        const why = seen.notes?.missed.find(([index]) => all[index] === step)?.[1];
        this.unreached.push({ ...aside, reason: why ?? reason });
        this.settle([step], 'unreached');
      } else {
        if (kind === 'assumption') this.assumptions.push(aside);
        this.settle([step], kind === 'passed' ? 'tried' : 'discarded');
      }
    }
  }

  settle(steps: Step[], state: State = 'tried'): void {
    for (const step of steps) if (this.points.has(step)) this.points.set(step, state);
  }

  blame(steps: Step[]): void {
    this.settle(steps, 'blamed');
  }

  isBlamed(step: Step): boolean {
    return this.points.get(step) === 'blamed';
  }

  isSettled(step: Step): boolean {
    return this.points.get(step) !== 'planned';
  }

  /** How many points, or schedules of several faults, are in these states. With none, in any. */
  count(which: 'points' | 'deeper', ...states: State[]): number {
    const own = [...this.points].filter(([step]) => this.deeper.has(step) === (which === 'deeper'));
    return own.filter(([, state]) => states.length === 0 || states.includes(state)).length;
  }
}
