import type { Judged } from '../../fixtures/evidence/broken.js';
import type { Check, Facts } from '../../fixtures/record.js';
import { Run } from '../../fixtures/run.js';
import type { TimelineEvent, TimelineKind } from '../../server/model/timeline.js';

export type Parts = Partial<Facts> & { checks?: Check[]; timeline?: TimelineEvent[] };

export function judged({ checks = [], timeline = [], ...facts }: Parts): Judged {
  return { checks, timeline, facts: { ...new Run().facts, mishaps: [], unreached: [], ...facts } };
}

export function fault(kind: TimelineKind, atMs: number, endMs?: number): TimelineEvent {
  return { lane: kind === 'hold' || kind === 'fault' ? 'gateway' : 'tab', kind, label: `the ${kind}`, atMs, endMs };
}

export function failed(atMs: number, badFrame?: [atMs: number, durationMs: number]): Check {
  const frame = badFrame && { atMs: badFrame[0], durationMs: badFrame[1], count: 0, text: '' };
  return { name: 'it holds', passed: false, atMs, badFrame: frame };
}

export function passed(atMs: number, name = 'it holds'): Check {
  return { name, passed: true, atMs };
}
