import type { Check } from '../../fixtures/record.js';
import type { Scenario } from '../results.js';
import type { ReportFiles } from './files.js';
import { picturedRun } from './replay/replay.js';
import { faultSentence, sawSentence, wrongTime } from './sentences.js';
import { firstFailure, SIDES } from './specs.js';

/** What happened in a scenario that failed a check, in sentences. */
export interface Story {
  check: Check;
  fault?: string;
  saw: string;
  time?: string;
}

/** Of the side that matters: after where that still fails, and otherwise before. A broken scenario shows nothing. */
export function storyOf(files: ReportFiles | undefined, scenario: Scenario): Story | undefined {
  const run = SIDES.map((side) => picturedRun(scenario[side].runs)).findLast(firstFailure);
  const check = firstFailure(run);
  if (!run || !check || scenario.verdict === 'broken' || scenario.verdict === 'skipped') return undefined;
  const events = run.timeline ? files?.timeline(run.timeline)?.events : undefined;
  const { atMs = check.atMs, durationMs = 0 } = check.badFrame ?? check.seen ?? {};
  const fault = events && faultSentence(events, atMs && atMs + Math.min(durationMs / 2, 200));
  return { check, fault, saw: sawSentence(check), time: wrongTime(check, events ?? []) };
}
