import { join } from 'node:path';
import { withSchedule } from '../prove/call.js';
import { duration, plural } from '../report/wording.js';
import type { Finding, Findings } from '../search/findings.js';
import type { Listener, Search } from '../search/search.js';
import { asidesOf, coverageOf, headlineOf, keepCommand, sentenceOf } from '../search/wording.js';
import type { Progress } from '../terminal/progress.js';
import { oneLine, paint } from '../terminal/text.js';

const MOST_ASIDES = 5;

/** An estimate needs this many runs. */
const SAMPLE = 3;

/** Keeps the status line of a search. */
export function narrator(progress: Pick<Progress, 'line' | 'status'>, searchOf: () => Search): Listener {
  let since: { atMs: number; started: number } | undefined;
  let hasEstimated = false;
  const standing = (doing?: string): void => {
    const { attempts, left, started, waiting, suspects, settings } = searchOf();
    const toGo = Math.min(left, settings.budget - started + 1);
    const timed = started - (since ??= { atMs: performance.now(), started }).started;
    const leftMs = Math.min(settings.deadlineMs - performance.now(), ((performance.now() - since.atMs) / timed) * toGo);
    const estimate =
      !doing && timed >= SAMPLE && toGo > 0 && leftMs > 0 && `about ${duration(Math.ceil(leftMs / 1000) * 1000)} to go`;
    const parts = [
      `${plural(attempts.length, 'run')} done`,
      `${toGo} left`,
      waiting.length > 0 && `${plural(waiting.length, 'test')} waiting`,
    ];
    const text = [...parts, plural(suspects.found.length, 'finding'), estimate, doing].filter(Boolean).join(', ');
    progress.status(text);
    // A log has no status line, and should not be without an estimate for long.
    if (estimate && !hasEstimated && !process.stdout.isTTY) progress.line(text);
    hasEstimated ||= Boolean(estimate);
  };
  return {
    planned: () => {
      const { plan, journeys, waiting, settings } = searchOf();
      const points = `${plural(plan.counts.singles, 'point')} in ${plural(journeys.length, 'test')}`;
      progress.line(`Trying ${settings.faults.join(', ')} at ${points}${waiting.length > 0 ? ' so far' : ''}`);
      standing();
    },
    attempted: () => standing(),
    confirming: (run) => standing(run === undefined ? undefined : `confirming run ${run}`),
    found: (found) => progress.line(`${paint('bad', 'Found:')} ${oneLine(sentenceOf(found))}`),
  };
}

/** What the command prints at its end. `hidden` has the regression specs that were kept out of `out`. */
export function conclusion(all: Findings, out: string, hidden = new Map<Finding, string>()): string {
  const findings = all.findings.map((finding, index) => {
    const { id, title, saw, fault, test, file, line, times = 5, of = 5, prove, proof } = finding;
    const spec = hidden.get(finding) ?? (finding.spec && join(out, finding.spec));
    const rows = {
      When: fault,
      Test: `${test}${file ? ` (${file}:${line})` : ''}`,
      Repeats: `${times} of ${of} runs${times < of ? ', so it is unsteady' : ''}${id ? `, id ${id}` : ''}`,
      Picture: proof && join(out, proof),
      // What is stored names no folder of this machine, and what is printed has to run on it.
      'Prove a fix': prove && withSchedule(prove, join(out, finding.schedule)),
      'Keep a test': spec && keepCommand(finding, spec),
    };
    return [
      `${paint('bad', `Finding ${index + 1}:`)} ${oneLine(saw ?? title)}`,
      ...Object.entries(rows).flatMap(([name, value]) =>
        value ? `  ${paint('quiet', name.padEnd(12))} ${oneLine(value)}` : [],
      ),
    ];
  });
  const asides = asidesOf(all).flatMap(({ heading, meaning, list, brief }) => {
    if (brief) return [];
    const lines = list.map(
      ({ title, test, reason }) =>
        `    ${oneLine(`${title.replace(/\.$/, '')} (${test}): ${reason.split('\n', 2).join(' ')}`)}`,
    );
    const more = list.length > MOST_ASIDES ? [`    ... and ${list.length - MOST_ASIDES} more in the report`] : [];
    return [[`${paint('warn', `${heading}:`)} ${meaning}`, ...lines.slice(0, MOST_ASIDES), ...more]];
  });
  const ending = [`${headlineOf(all)}.`, ...coverageOf(all).map(oneLine), `Report: ${join(out, 'report.html')}`];
  return [...asides, ...findings, ending].map((lines) => lines.join('\n')).join('\n\n');
}
