import { posix } from 'node:path';
import type { Step } from '../../fixtures/schedule/schedule.js';
import { stepInWords } from '../../fixtures/schedule/wording.js';
import { quote } from '../prove/call.js';
import { plural, type Tone } from '../report/wording.js';
import type { Reading, Symptom } from './classify.js';
import type { Aside, Finding, Findings } from './findings.js';

export const READING_TONES: Record<Reading['kind'], Tone> = {
  passed: 'good',
  failed: 'bad',
  discarded: 'quiet',
  assumption: 'warn',
  unreached: 'warn',
};

const REMEDIES = {
  budget: ' Raise --budget, or go on with --resume.',
  time: ' Raise --time, or go on with --resume.',
  first: ' Leave out --first.',
  interrupted: ' Go on with --resume.',
  error: '',
};

export function stepsInWords(steps: Step[]): string {
  return steps.map(stepInWords).join(' and ');
}

/** `` delaying `done` on GET /api/events fails 'rows never vanish' `` */
export function sentenceOf({ steps, check, pageError, failures }: Symptom & { steps: Step[] }): string {
  if (failures) return `${stepsInWords(steps)}: ${failures[0]!.sentence}`;
  return `${stepsInWords(steps)} ${pageError === undefined ? `fails '${check}'` : `causes an uncaught ${pageError}`}`;
}

/** Puts a regression spec beside its original. */
export function keepCommand({ file = '' }: Finding, spec: string): string {
  const name = spec.endsWith('.txt') ? posix.basename(spec, '.txt') : '';
  return `cp ${quote(spec)} ${quote(`${posix.dirname(file)}/${name}`)}`;
}

/** No fault happened, so the search is no evidence of anything. */
export function saysNothing({ points, findings }: Findings): boolean {
  return points.tried === 0 && findings.length === 0;
}

export function headlineOf(all: Findings): string {
  const { findings, runs, stopped, accepted = [] } = all;
  const unsteady = findings.filter(({ times, of }) => times !== of).length;
  const none = saysNothing(all) ? 'No point tried' : accepted.length > 0 ? 'Nothing new' : 'Nothing found';
  const found =
    findings.length > 0 ? plural(findings.length, 'finding') + (unsteady ? ` (${unsteady} unsteady)` : '') : none;
  return `${found} in ${plural(runs, 'scheduled run')}${stopped === 'interrupted' ? ', then interrupted' : ''}`;
}

/** What was and was not tried, a sentence a line. */
export function coverageOf(findings: Findings): string[] {
  const { points, faults, untriedFaults, depth, deeper, stopped, discarded, journeys, untriedTests = 0 } = findings;
  const untried = points.total - points.tried - points.unreached;
  const missed = [untried > 0 && plural(untried, 'point'), untriedTests > 0 && plural(untriedTests, 'test')].filter(
    Boolean,
  );
  const wider = [
    untriedFaults.length > 0 && `--faults ${untriedFaults.join(',')}`,
    findings.oracles?.length === 0 && '--oracles all',
    depth === 1 && 'two faults in one run (--depth 2)',
    'longer holds (--quiet-ms)',
  ];
  const lines = [
    `Tried ${points.tried} of ${plural(points.total, 'point')} (a fault at a delivery) with ${faults.join(', ')}.`,
    depth > 1 && `Tried ${deeper.tried} of ${deeper.total} known schedules of more steps, by seed ${findings.seed}.`,
    points.unreached > 0 && `${plural(points.unreached, 'point')} could not be reached, and did not count as passing.`,
    discarded > 0 && `${plural(discarded, 'run')} discarded: the test itself could not bear the hold.`,
    missed.length > 0 && `Not tried: ${missed.join(' and ')}.${stopped ? REMEDIES[stopped] : ''}`,
    findings.findings.length === 0 && `Not tried: ${wider.filter(Boolean).join('; ')}.`,
    ...journeys.flatMap(({ test, immediate = [] }) =>
      immediate.map((check) => `In "${test}", '${check}' fails once all is quiet, so it was judged at once.`),
    ),
  ];
  return lines.filter((line) => line !== false);
}

/** What is neither a finding nor a pass. `brief` ones are only counted in the terminal. */
export function asidesOf(all: Findings): { heading: string; meaning: string; list: Aside[]; brief?: boolean }[] {
  const { accepted = [], skipped = [], leftOut = [] } = all;
  const brief = Boolean(all.oracles?.length);
  return [
    { heading: 'Accepted', meaning: 'These are known, and do not change the exit code.', list: accepted },
    { heading: 'Skipped', meaning: 'These tests were not searched.', list: skipped },
    { heading: 'Left out', meaning: 'The search drew nothing from these.', list: leftOut },
    { heading: 'Unconfirmed', meaning: 'Something failed, but not again in most runs.', list: all.unconfirmed },
    {
      heading: 'Assumptions of the journey',
      meaning: 'It failed in a way that says nothing of the app. If that is a bug, assert it in evidence.check().',
      list: all.assumptions,
      brief,
    },
    { heading: 'Unreached', meaning: 'The fault did not happen, so these say nothing.', list: all.unreached, brief },
  ].filter(({ list }) => list.length > 0);
}
