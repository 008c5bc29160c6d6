import { FAULTS, type Fault, type Schedule, type Step } from '../../fixtures/schedule/schedule.js';
import type { RevisionInfo } from '../../server/process/config.js';
import { slug } from '../output/paths.js';
import type { RunResult } from '../results.js';
import type { ExploreCall } from './call.js';
import type { Case } from './suspects.js';
import { barrierCode } from './code.js';
import { CONFIRMATIONS } from './confirm.js';
import { orderOf, type Journey } from './journeys.js';
import type { Attempt, Search } from './search.js';
import { sentenceOf, stepsInWords } from './wording.js';

/** The format of `findings.json`. Every path in it is relative to its folder. */
export interface Findings {
  schema: 1;
  /** The scheduled runs of the search, which the budget bounds. */
  runs: number;
  /** With the baselines, and the runs that shrank and confirmed. */
  allRuns: number;
  /** A point is one fault at one delivery. */
  points: { total: number; tried: number; unreached: number };
  /** Schedules of more than one step. */
  deeper: { total: number; tried: number };
  discarded: number;
  faults: Fault[];
  untriedFaults: Fault[];
  depth: number;
  seed: number;
  revision?: RevisionInfo;
  /** Why it ended with something untried. */
  stopped?: 'budget' | 'first' | 'interrupted' | 'error';
  journeys: { test: string; file: string; project: string; immediate?: string[] }[];
  findings: Finding[];
  /** Failures that did not come back every time, or were never repeated. */
  unconfirmed: (Aside & { steps: Step[] })[];
  assumptions: Aside[];
  unreached: Aside[];
  tried: { run: number; test: string; title: string; result: Attempt['reading']['kind'] }[];
}

export interface Finding {
  title: string;
  test: string;
  check: string;
  firstRun: number;
  schedule: string;
  code: string;
  /** Other schedules that failed the same check on the same stream. */
  alike: string[];
  /** A run under the schedule, and one without. */
  failing: RunResult;
  control: RunResult;
}

export interface Aside {
  title: string;
  test: string;
  reason: string;
}

export function scheduleOf({ journey, check, steps, pageError }: Case): Schedule {
  return { schema: 1, test: journey.title, file: journey.file, check, ...orderOf(journey, steps, pageError).script };
}

type Facts = Pick<Findings, 'allRuns' | 'revision' | 'stopped'>;

export function findingsOf(search: Search, journeys: Journey[], call: ExploreCall, facts: Facts): Findings {
  const { plan, suspects } = search;
  const attempts = search.attempts.toSorted((a, b) => a.run - b.run);
  // A retry replaces the first try.
  const finals = [...new Map(attempts.map((attempt) => [attempt.trial, attempt])).values()];
  const singles = finals.filter(({ trial }) => trial.steps.length === 1);
  const unreached = singles.filter(({ reading }) => reading.kind === 'unreached').length;
  const deeper = finals.filter(({ trial, reading }) => trial.steps.length > 1 && reading.kind !== 'unreached').length;
  const named = ({ trial }: Attempt): { test: string; title: string } => ({
    test: trial.journey.title,
    title: stepsInWords(trial.steps),
  });
  const asides = (kind: 'assumption' | 'unreached'): Aside[] =>
    finals.flatMap((one) => (one.reading.kind === kind ? [{ ...named(one), reason: one.reading.reason }] : []));
  const names = new Set<string>();
  return {
    schema: 1,
    runs: attempts.length,
    allRuns: facts.allRuns,
    points: { total: plan.singles.length, tried: singles.length - unreached, unreached },
    deeper: { total: plan.deeperCount, tried: deeper },
    discarded: finals.filter(({ reading }) => reading.kind === 'discarded').length,
    faults: call.faults,
    untriedFaults: FAULTS.filter((fault) => !call.faults.includes(fault)),
    depth: call.depth,
    seed: call.seed,
    revision: facts.revision,
    stopped: facts.stopped ?? (plan.left === 0 ? undefined : attempts.length < call.budget ? 'first' : 'budget'),
    journeys: journeys.map(({ title, file, project, immediate }) => ({
      test: title,
      file,
      project,
      immediate: immediate.length > 0 ? immediate : undefined,
    })),
    findings: suspects.found.map((found) => findingOf(found, names)),
    unconfirmed: [...suspects.flaky, ...suspects.waiting].map((suspect) => ({
      title: sentenceOf(suspect),
      test: suspect.journey.title,
      reason:
        'times' in suspect
          ? `It failed again in ${String(suspect.times)} of ${CONFIRMATIONS} runs.`
          : 'It was run once.',
      steps: suspect.steps,
    })),
    assumptions: asides('assumption'),
    unreached: asides('unreached'),
    tried: attempts.map((attempt) => ({ run: attempt.run, ...named(attempt), result: attempt.reading.kind })),
  };
}

function findingOf(found: Case, taken: Set<string>): Finding {
  const { journey, check, run, steps, alike, failing, control } = found;
  const stem = slug(journey.title) || 'journey';
  let name = stem;
  for (let n = 2; taken.has(name); n++) name = `${stem}-${n}`;
  taken.add(name);
  return {
    title: sentenceOf(found),
    test: journey.title,
    check,
    firstRun: run,
    schedule: `${name}.schedule.json`,
    code: barrierCode(steps),
    alike: alike.map(
      (other) => stepsInWords(other.steps) + (other.journey === journey ? '' : ` in "${other.journey.title}"`),
    ),
    failing: failing.result,
    control: control.result,
  };
}
