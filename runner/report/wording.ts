import type { Outcome } from '../../fixtures/record.js';
import type { RevisionInfo } from '../../server/process/config.js';
import type { Scenario, Verdict } from '../results.js';

export type Tone = 'good' | 'bad' | 'warn' | 'quiet';

/** In the order in which a reviewer should meet them. */
export const VERDICTS: Record<Verdict, { tone: Tone; meaning: string }> = {
  broken: { tone: 'bad', meaning: 'A run went wrong outside its checks, so it proves nothing.' },
  regressed: { tone: 'bad', meaning: 'Passes before the change, and fails after it.' },
  'not-fixed': { tone: 'bad', meaning: 'Fails before the change, and still fails after it.' },
  flaky: { tone: 'warn', meaning: 'Repeats of one side disagree.' },
  'not-reproduced': { tone: 'warn', meaning: 'Passes on both sides, so it does not show the bug.' },
  proven: { tone: 'good', meaning: 'Fails before the change, and passes after it.' },
  guarded: { tone: 'good', meaning: 'Passes on both sides, as a guard should.' },
  skipped: { tone: 'quiet', meaning: 'A side did not run.' },
};

export const OUTCOMES: Record<Outcome, { tone: Tone; word: string }> = {
  passed: { tone: 'good', word: 'passed' },
  'check-failed': { tone: 'bad', word: 'failed a check' },
  broken: { tone: 'warn', word: 'broke' },
  skipped: { tone: 'quiet', word: 'was skipped' },
};

export const INTERRUPTED = 'The call was interrupted. These are the runs that had finished.';

export const SIDE_NAMES = { before: 'Before', after: 'After' } as const;

/** Each verdict that occurs, and how often. A width that holdframe added does not count. */
export function tally(scenarios: Scenario[]): { verdict: Verdict; count: number }[] {
  return (Object.keys(VERDICTS) as Verdict[])
    .map((verdict) => ({
      verdict,
      count: scenarios.filter((scenario) => scenario.verdict === verdict && !scenario.addedWidth).length,
    }))
    .filter(({ count }) => count > 0);
}

/** `1 flaky, 6 proven` */
export function headline(scenarios: Scenario[], errors: string[] = []): string {
  const counts = tally(scenarios).map(({ verdict, count }) => `${count} ${verdict}`);
  if (errors.length > 0) counts.unshift(plural(errors.length, 'error'));
  return counts.join(', ') || 'no specs ran';
}

/** `desktop 1440×900` */
export function viewportName({ project, viewport }: Scenario): string {
  return [project, viewport && `${viewport.width}×${viewport.height}`].filter(Boolean).join(' ') || 'default';
}

/** `main (1a2b3c4)` */
export function revisionName({ label, commit, modified }: RevisionInfo): string {
  const short = commit?.slice(0, 7);
  if (!label) return short ?? 'unknown revision';
  return short && !label.includes(short) ? `${label} (${short}${modified ? ' with uncommitted changes' : ''})` : label;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  return `${Number((ms / 1000).toFixed(1))} s`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** An id in a path is cut to its start, which is enough to tell two apart. The events as text have it whole. */
export function brief(label: string): string {
  return clip(label.replace(/(?<=\/)(?=[a-z_-]*(?:\d[a-z_-]*){3})([\w-]{4})[\w-]{16,}(?=$|[/\s])/gi, '$1…'), 140);
}

export function capital(text: string): string {
  return text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}
