import type { Step } from '../../fixtures/schedule/schedule.js';
import { stepInWords } from '../../fixtures/schedule/wording.js';
import { plural, type Tone } from '../report/wording.js';
import type { Reading, Symptom } from './classify.js';
import type { Aside, Findings } from './findings.js';

export const READING_TONES: Record<Reading['kind'], Tone> = {
  passed: 'good',
  failed: 'bad',
  discarded: 'quiet',
  assumption: 'warn',
  unreached: 'warn',
};

export function stepsInWords(steps: Step[]): string {
  return steps.map(stepInWords).join(' and ');
}

/** `` delaying `done` on GET /api/events fails 'rows never vanish' `` */
export function sentenceOf({ steps, check, pageError }: Symptom & { steps: Step[] }): string {
  return `${stepsInWords(steps)} ${pageError === undefined ? `fails '${check}'` : `causes an uncaught ${pageError}`}`;
}

export function headlineOf({ findings, runs, stopped }: Findings): string {
  const found = findings.length > 0 ? plural(findings.length, 'finding') : 'Nothing found';
  return `${found} in ${plural(runs, 'scheduled run')}${stopped === 'interrupted' ? ', then interrupted' : ''}`;
}

/** What was and was not tried, a sentence a line. */
export function coverageOf(findings: Findings): string[] {
  const { points, faults, untriedFaults, depth, deeper, stopped, discarded, journeys } = findings;
  const untried = points.total - points.tried - points.unreached;
  const why = { budget: ' Raise --budget.', first: ' Leave out --first.', interrupted: '', error: '' };
  const lines = [
    `Tried ${points.tried} of ${plural(points.total, 'point')} (a fault at a delivery) with ${faults.join(', ')}.`,
    points.total === 0 && 'No delivery that these faults apply to was in every baseline, so this says nothing.',
    points.unreached > 0 && `${plural(points.unreached, 'point')} could not be reached, and did not count as passing.`,
    discarded > 0 && `${plural(discarded, 'run')} discarded: a wait ran out during the hold itself.`,
    untried > 0 && `Not tried: ${plural(untried, 'point')}.${stopped ? why[stopped] : ''}`,
    findings.findings.length === 0 && 'Not tried: holds that outlast a pause in the journey (a higher --quiet-ms).',
    depth === 1 && 'Not tried: two faults in one run (--depth 2).',
    depth > 1 && `Tried ${deeper.tried} of ${deeper.total} known schedules of more steps, by seed ${findings.seed}.`,
    untriedFaults.length > 0 && `Not tried: --faults ${untriedFaults.join(',')}.`,
    ...journeys.flatMap(({ test, immediate = [] }) =>
      immediate.map((check) => `In "${test}", '${check}' fails once all is quiet, so it was judged at once.`),
    ),
  ];
  return lines.filter((line) => line !== false);
}

/** The runs that are neither findings nor passes. */
export function asidesOf(all: Findings): { heading: string; meaning: string; list: Aside[] }[] {
  return [
    { heading: 'Unconfirmed', meaning: 'A check failed, but not five times in a row.', list: all.unconfirmed },
    {
      heading: 'Assumptions of the journey',
      meaning: 'It failed outside its checks. If that is a bug, put the assertion in evidence.check().',
      list: all.assumptions,
    },
    { heading: 'Unreached', meaning: 'The fault did not happen, so these say nothing.', list: all.unreached },
  ].filter(({ list }) => list.length > 0);
}
