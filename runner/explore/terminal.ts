import { join } from 'node:path';
import { nameOf } from '../../core/cause/lines.js';
import { withSchedule } from '../prove/call.js';
import { placesOf } from '../report/cause.js';
import { duration, plural } from '../report/wording.js';
import type { Findings } from '../search/findings.js';
import type { Listener } from '../search/progress.js';
import type { Search } from '../search/search.js';
import { asidesOf, coverageOf, headlineOf, keepCommand, sentenceOf } from '../search/wording.js';
import type { Progress } from '../terminal/progress.js';
import { oneLine, paint } from '../terminal/text.js';

const MOST_ASIDES = 5;

/** An estimate needs this many runs. */
const SAMPLE = 3;

/** Keeps the status line of a search. */
export function narrator(progress: Pick<Progress, 'line' | 'status'>, searchOf: () => Search): Listener {
  let startMs: number | undefined;
  let hasEstimated = false;
  return {
    began() {
      if (startMs === undefined) progress.line(`Trying ${searchOf().settings.faults.join(', ')}`);
      startMs ??= performance.now();
    },
    moved({ title }, doing) {
      const { ledger, tests, cases, settings } = searchOf();
      // Tests that have not begun are taken to have as many points as those that have.
      const begun = tests.filter(({ experiment, skipped }) => experiment ?? skipped !== undefined).length;
      const [planned, left] = [
        ledger.count('points') + ledger.count('deeper'),
        ledger.count('points', 'planned') + ledger.count('deeper', 'planned'),
      ];
      const toGo = left + (planned / Math.max(1, begun)) * (tests.length - begun);
      const leftMs = Math.min(
        settings.deadlineMs - performance.now(),
        ((performance.now() - (startMs ?? NaN)) / (planned - left)) * toGo,
      );
      const estimate =
        !doing &&
        ledger.runs.length >= SAMPLE &&
        leftMs > 0 &&
        leftMs < Infinity &&
        `about ${duration(Math.ceil(leftMs / 1000) * 1000)} to go`;
      const parts = [
        `${plural(ledger.runs.length, 'run')} done`,
        plural(cases.found.length, 'finding'),
        estimate,
        doing,
      ];
      const text = `${parts.filter(Boolean).join(', ')}: ${oneLine(title)}`;
      progress.status(text);
      // A log has no status line, and should not be without an estimate for long.
      if (estimate && !hasEstimated && !process.stdout.isTTY) progress.line(text);
      hasEstimated ||= Boolean(estimate);
    },
    found: ({ fault, symptom }) => progress.line(`${paint('bad', 'Found:')} ${oneLine(sentenceOf(fault, symptom))}`),
  };
}

/** What the command prints at its end. */
export function conclusion(all: Findings, out: string): string {
  const findings = all.findings.map((finding, index) => {
    const { id, title, saw, fault, test, file, line, times = 5, of = 5, prove, proof, cause, markdown } = finding;
    const spec = finding.spec && join(out, finding.spec);
    const rows = {
      When: saw && fault,
      Why: cause?.sentence,
      Code: cause && placesOf(cause),
      'Sent by': cause?.sentBy && nameOf(cause.sentBy),
      Test: `${test}${file ? ` (${file}:${line})` : ''}`,
      Repeats: `${times} of ${of} runs${times < of ? ', so it is unsteady' : ''}${id ? `, id ${id}` : ''}`,
      Picture: proof && join(out, proof),
      'Write-up': markdown && join(out, markdown),
      // What is stored names no folder of this machine, and what is printed has to run on it.
      'Prove a fix': prove && withSchedule(prove, join(out, finding.schedule)),
      'Keep a test': spec ? keepCommand(finding, spec) : finding.noSpec,
      'It needs': finding.specNeeds?.join(', '),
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
