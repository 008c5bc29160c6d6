import { hasDevTools } from '../../fixtures/browser/index.js';
import { calibrate, type Calibration, type OracleName } from '../../fixtures/oracles/index.js';
import type { Observation } from '../../fixtures/oracles/observation.js';
import { FAULTS } from '../../fixtures/schedule/faults/index.js';
import type { Fault, Script, Step } from '../../fixtures/schedule/schedule.js';
import type { Notes, Poll, Trial } from '../../fixtures/schedule/trial.js';
import { streamOf } from '../../fixtures/schedule/wording.js';
import type { Spec } from '../playwright/messages.js';
import { Namer } from './points.js';
import type { Order } from './runs.js';
import type { Settings } from './settings.js';

/** The oracles that look at what a page shows. */
const NEED_DEVTOOLS: OracleName[] = ['flicker', 'ending', 'reload'];

/** A search gives up on a call after this long, or twice the longest that one took with no fault. */
const PATIENCE_MS = 4000;

/** A spec, with its names scrubbed. `title` has the titles of its groups only where another spec would share it. */
export interface Named {
  spec: Spec;
  title: string;
  file: string;
  project: string;
}

/** A spec that passes by itself, and what its runs with no fault have taught. */
export class Journey implements Named {
  readonly spec: Spec;
  readonly title: string;
  readonly file: string;
  readonly project: string;
  readonly namer: Namer;
  readonly faults: Fault[];
  readonly quietMs: number;
  readonly polls: Poll[];
  readonly restartable: string[];
  /** The uncaught errors that it has with no fault. */
  readonly usualErrors: Set<string>;
  /** What does not apply to it, and why. */
  readonly leftOut = new Map<string, string>();
  /** The assertions that are about a passing state, by their place. Unknown until a slow user has tried it. */
  fleeting?: string[];
  calibration?: Calibration;
  private oracles: OracleName[];
  private readonly observations: Observation[];

  constructor(
    named: Named,
    readonly baselines: Notes[],
    readonly immediate: string[],
    settings: Pick<Settings, 'faults' | 'faultsNamed' | 'oracles' | 'quietMs'>,
  ) {
    ({ spec: this.spec, title: this.title, file: this.file, project: this.project } = named);
    this.quietMs = settings.quietMs;
    this.namer = new Namer(baselines);
    this.restartable = baselines[0]!.restartable;
    this.usualErrors = new Set(baselines.flatMap(({ pageErrors }) => pageErrors));
    const polls = baselines.flatMap((notes) => notes.polls).map((poll) => ({ ...poll, at: this.namer.name(poll.at) }));
    this.polls = [
      ...new Map(polls.sort((a, b) => a.everyMs - b.everyMs).map((one) => [streamOf(one.at), one])).values(),
    ];

    const { browserName } = this.spec;
    if (!hasDevTools(browserName)) {
      const names = settings.faults.filter((name) => FAULTS[name].needsDevTools).map((name) => `the ${name} fault`);
      names.push(
        ...settings.oracles.filter((name) => NEED_DEVTOOLS.includes(name)).map((name) => `the ${name} oracle`),
      );
      for (const name of names) this.leftOut.set(name, `It needs DevTools, which ${browserName} lacks.`);
    }
    if (settings.faults.includes('restart') && !settings.faultsNamed && !this.restartable.includes('app')) {
      this.leftOut.set('the restart fault', 'The app runs at a `url`, with no `stop` command.');
    }
    this.faults = settings.faults.filter((name) => !this.leftOut.has(`the ${name} fault`));
    this.oracles = settings.oracles.filter((name) => !this.leftOut.has(`the ${name} oracle`));
    this.observations = baselines.flatMap(({ observation }) => observation ?? []);
    this.learn();
  }

  /** Adds a run that passed with no fault. */
  learn(observation?: Observation): void {
    if (observation) this.observations.push(observation);
    if (this.observations.length > 0) this.calibration = calibrate(this.observations, this.oracles);
  }

  /** Stops asking these oracles. */
  distrust(names: OracleName[], why: string): void {
    for (const name of this.oracles) if (names.includes(name)) this.leftOut.set(`the ${name} oracle`, why);
    this.oracles = this.oracles.filter((name) => !names.includes(name));
    this.learn();
  }

  /** What a schedule file holds. */
  script(steps: Step[], { pageError, claim }: Pick<Script, 'pageError' | 'claim'> = {}): Script {
    return { pageError, immediate: this.immediate.length > 0 ? this.immediate : undefined, steps, claim };
  }

  /** A run that waits as it would under `prove`, but not for ever. */
  order(trial: Trial): Order {
    const patienceMs = Math.round(
      Math.max(
        PATIENCE_MS,
        this.bound((notes) => notes.slowestCallMs),
      ),
    );
    return { spec: this.spec, trial: { patienceMs, ...trial } };
  }

  /** A run of the search itself, which waits no longer than the baselines gave it reason to. */
  quickOrder(steps: Step[]): Order {
    const pauseMs = Math.round(this.bound((notes) => notes.pauseMs));
    return this.order({ ...this.script(steps), observe: this.calibration, pauseMs });
  }

  /** Well beyond what the baselines took, but for one that a cold start made slow. */
  private bound(msOf: (notes: Notes) => number): number {
    const [longest = 0, next = longest] = this.baselines.map(msOf).sort((a, b) => b - a);
    return Math.min(2 * longest, 3 * next);
  }
}
