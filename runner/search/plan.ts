import { FAULTS } from '../../fixtures/schedule/faults/index.js';
import type { Step } from '../../fixtures/schedule/schedule.js';
import { streamOf } from '../../fixtures/schedule/wording.js';
import { digest } from '../../server/system/paths.js';
import type { Journey } from './journey.js';
import { keyOf, type Traffic } from './points.js';
import { optionsAt, optionsOf, type Option } from './steps.js';

/** A schedule to try. */
export interface Candidate extends Pick<Option, 'phase' | 'rank' | 'sort'> {
  journey: Journey;
  steps: Step[];
}

/** How far back a candidate goes for each of its sort that was taken before it. */
const FAMILIARITY = 1.25;

/** How far back it goes for each of its fault, so that a short search still tries every fault. */
const VARIETY = 0.15;

/** Two faults that have nothing to do with each other come after all others, in an order that the seed chooses. */
const UNRELATED = 1000;

/** What to try next. It depends on what the runs showed, and not on their timing. */
export class Plan {
  /** How many single steps there are, how many were left out for an equivalent one, and how many longer schedules. */
  readonly counts = { singles: 0, equivalent: 0, deeper: 0 };
  private readonly likely: Candidate[] = [];
  private readonly unrelated: Candidate[] = [];
  private readonly options = new Map<Journey, Option[]>();
  private readonly known = new Set<string>();
  private readonly taken = new Map<string, number>();

  constructor(
    private readonly depth: number,
    private readonly seed: number,
  ) {}

  /** How many are known and untried. */
  get left(): number {
    return this.likely.length + this.unrelated.length;
  }

  add(journey: Journey): void {
    const options = optionsOf(journey);
    this.options.set(journey, options);
    for (const { step, phase, rank, sort, equivalent } of options) {
      const isNew = this.isNew(equivalent ?? digest([journey.spec.id, step]));
      this.counts[isNew ? 'singles' : 'equivalent']++;
      if (isNew) this.likely.push({ journey, steps: [step], phase, rank, sort });
    }
  }

  /** The likeliest one, unless its rank is beyond `most`. */
  take(most = Infinity): Candidate | undefined {
    const list = this.likely.length > 0 ? this.likely : this.unrelated;
    let [best, lowest] = [-1, Infinity];
    const taken = (key: string): number => this.taken.get(key) ?? 0;
    list.forEach((candidate, index) => {
      const own = candidate.rank + FAMILIARITY * taken(candidate.sort);
      const score = own + (candidate.sort ? VARIETY * taken(faultOf(candidate)) : 0);
      if (own < most && score < lowest) [best, lowest] = [index, score];
    });
    const [candidate] = best < 0 ? [] : list.splice(best, 1);
    for (const key of candidate?.sort ? [candidate.sort, faultOf(candidate)] : []) this.taken.set(key, taken(key) + 1);
    return candidate;
  }

  /** Adds a step to a schedule that has passed. The traffic that it alone had is the app's recovery, and comes early. */
  passed({ journey, steps, phase, rank }: Candidate, traffic: Traffic): void {
    if (steps.length >= this.depth) return;
    const used = new Set(steps.map(keyOf));
    const longer = (options: Option[]): (Option & { steps: Step[]; id: string })[] =>
      options.flatMap((option) => {
        const names = [...steps, option.step].map((step) => JSON.stringify(step)).sort();
        const id = digest([this.seed, journey.spec.id, names]);
        if (used.has(keyOf(option.step)) || !this.isNew(id)) return [];
        this.counts.deeper++;
        return { ...option, steps: [...steps, option.step], id };
      });

    // After a mild fault, one more frame or poll on a usual stream is chance, and may not come again.
    const isHarsh = steps.some(({ action }) => FAULTS[action].harsh);
    const usual = new Set(this.options.get(journey)!.map(({ step }) => streamOf(step.at)));
    const novel = journey.namer.novel(traffic).filter(({ at }) => isHarsh || !usual.has(streamOf(at)));
    const streams = [...new Set(novel.filter(({ polled }) => !polled).map(({ at }) => streamOf(at)))].sort();
    // To recover in the middle of the server's work is another matter than to recover after it.
    const recovery = [steps.at(-1)!.at.service, ...streams].join();
    // The late answer then lands in the middle of the work that the overtaking action began.
    const isOvertaking = ({ step, phase: own }: Option): boolean =>
      steps.at(-1)!.action === 'overtake' &&
      step.action === 'delay' &&
      step.kind === 'response' &&
      !step.overtakenBy &&
      // A server's late work meets the server's next.
      step.at.service === steps.at(-1)!.at.service &&
      own > phase &&
      own <= phase + 3;
    const related = [...optionsAt(journey, novel), ...this.options.get(journey)!.filter(isOvertaking)];
    for (const { steps: more, step, rank: own, sort } of longer(related)) {
      // Apps take a failed recovery for a "no", and let work that was given up write into the next.
      // A request that is simply sent again has had that fault already.
      const isRepeat = steps.some(({ action, at }) => action === step.action && streamOf(at) === streamOf(step.at));
      const later = (isHarsh ? step.action === 'lose' && !isRepeat : step.at.service !== undefined)
        ? own / 4
        : own / 2 + (FAULTS[step.action].pausesJourney ? 2 : 0.75);
      this.likely.push({ journey, steps: more, phase, rank: rank + later, sort: `${recovery} ${sort}` });
    }
    for (const { steps: more, id } of longer(this.options.get(journey)!)) {
      this.unrelated.push({
        journey,
        steps: more,
        phase,
        rank: UNRELATED + parseInt(id.slice(0, 8), 16) / 2 ** 32,
        sort: '',
      });
    }
  }

  private isNew(key: string): boolean {
    return !this.known.has(key) && Boolean(this.known.add(key));
  }
}

/** Longer schedules count by how they begin, apart from single steps. */
function faultOf({ steps }: Candidate): string {
  return `${steps[0]!.action} ${steps.length}`;
}
