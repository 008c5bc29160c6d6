import type { Check } from '../../fixtures/record.js';
import type { Side } from '../../server/process/config.js';
import type { Diff, RunResult, Scenario, SideResult } from '../results.js';
import { clip, OUTCOMES, VERDICTS } from './wording.js';

export const SIDES: readonly Side[] = ['before', 'after'];

/** One spec, with a scenario for each project that it ran in. */
export interface Spec {
  title: string;
  file: string;
  scenarios: Scenario[];
}

/** The specs, those that need attention first and otherwise in the order in which they ran. */
export function specsOf(scenarios: Scenario[]): Spec[] {
  const specs = new Map<string, Spec>();
  for (const scenario of scenarios) {
    const { file, title, titlePath } = scenario;
    const groups = titlePath.slice(0, -1).filter((part) => part !== scenario.project && !file.endsWith(part));
    const key = JSON.stringify([file, groups, title]);
    if (!specs.has(key)) specs.set(key, { title: [...groups, title].join(' › '), file, scenarios: [] });
    specs.get(key)!.scenarios.push(scenario);
  }
  const order = Object.keys(VERDICTS);
  const rank = (spec: Spec): number => Math.min(...spec.scenarios.map(({ verdict }) => order.indexOf(verdict)));
  return [...specs.values()].sort((a, b) => rank(a) - rank(b));
}

/** Whether there is any evidence. In a mixed suite, most specs may have been skipped on both sides. */
export function ran({ scenarios }: Spec): boolean {
  return scenarios.some(
    (scenario) =>
      scenario.verdict !== 'skipped' ||
      SIDES.some((side) => scenario[side].runs.some((run) => run.outcome !== 'skipped')),
  );
}

export function whySkipped({ scenarios }: Spec): string {
  return clip([...new Set(scenarios.flatMap(({ reason }) => reason ?? []))].join('; '), 200) || 'no reason given';
}

export function firstFailure(run: RunResult | undefined): Check | undefined {
  return run?.checks.find((check) => !check.passed);
}

/** The first run of each kind that a side had. Repeats that agree tell nothing new; those that differ are the news. */
export function distinctRuns({ runs }: SideResult): RunResult[] {
  const kinds = runs.map((run) => JSON.stringify([run.outcome, firstFailure(run)?.name]));
  return runs.filter((_, index) => kinds.indexOf(kinds[index]!) === index);
}

/** `failed a check in 2 of 3 runs, passed in 1 of 3 runs` */
export function outcomesOf({ runs }: SideResult): string {
  const outcomes = [...new Set(runs.map((run) => run.outcome))];
  const counted = outcomes.map((outcome) => {
    const count = runs.filter((run) => run.outcome === outcome).length;
    return runs.length === 1 ? OUTCOMES[outcome].word : `${OUTCOMES[outcome].word} in ${count} of ${runs.length} runs`;
  });
  return counted.join(', ') || 'did not run';
}

export interface ShotPair {
  name: string;
  before?: string;
  after?: string;
  diff?: Diff;
}

/** The shots of both sides by name, each from the first run that took it. */
export function shotPairs(scenario: Scenario): ShotPair[] {
  const pairs = new Map<string, ShotPair>();
  for (const side of SIDES) {
    for (const { name, path } of scenario[side].runs.flatMap((run) => run.shots)) {
      if (!pairs.has(name)) pairs.set(name, { name, diff: scenario.diffs.find((diff) => diff.name === name) });
      pairs.get(name)![side] ??= path;
    }
  }
  return [...pairs.values()];
}

export function checksOf(side: SideResult): Check[] {
  return side.runs.flatMap((run) => run.checks);
}

/** The names of the checks that either side made, in their order. */
export function checkNames(scenario: Scenario): string[] {
  return [...new Set(SIDES.flatMap((side) => checksOf(scenario[side])).map((check) => check.name))];
}
