import { firstFailure } from '../report/specs.js';
import { headline, revisionName, VERDICTS } from '../report/wording.js';
import type { Results, RunResult, Scenario } from '../results.js';
import { oneLine, paint, plain } from './text.js';

const MOST_LINES = 30;

/** The verdicts, each with what explains it, and their tally. */
export function verdictTable({ scenarios, errors = [], shard }: Results): string {
  const head = ['Verdict', 'Project', 'Before', 'After', 'Spec'];
  const rows = scenarios.map(({ verdict, project, before, after, titlePath }) =>
    [verdict, project, tallyOf(before.runs), tallyOf(after.runs), titlePath.join(' › ')].map(oneLine),
  );
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]!.length)));
  const pad = (row: string[]): string[] =>
    row.map((cell, column) => (column < 4 ? cell.padEnd(widths[column]!) : cell));

  const lines = scenarios.length > 0 ? [paint('quiet', pad(head).join('  '))] : [];
  const told = new Set<string>();
  scenarios.forEach((scenario, index) => {
    const [verdict, ...cells] = pad(rows[index]!);
    lines.push([paint(VERDICTS[scenario.verdict].tone, verdict!), ...cells].join('  '));
    for (const note of notesOf(scenario)) {
      if (told.has(note) && note.startsWith('note: Each side ran once')) continue;
      // One failed set-up breaks every spec with the same page of output.
      lines.push(indented(told.has(note) && note.includes('\n') ? `${note.split('\n')[0]} (as above)` : note));
      told.add(note);
    }
  });
  for (const error of errors) lines.push(paint('bad', 'Error outside the specs'), indented(error));
  const part = shard ? ` in shard ${shard.current} of ${shard.total}` : '';
  return [...lines, '', ...revisionsOf(scenarios), headline(scenarios) + part].join('\n').trimStart();
}

function tallyOf(runs: RunResult[]): string {
  const words = runs.map(({ outcome }) => (outcome === 'check-failed' ? 'failed' : outcome));
  return [...new Set(words)].map((word) => `${words.filter((other) => other === word).length} ${word}`).join(', ');
}

function notesOf({ verdict, reason, warnings = [], notes: remarks = [], before, after }: Scenario): string[] {
  const notes = reason ? [reason] : [];
  const failed = firstFailure((verdict === 'proven' ? before : after).runs[0]);
  if (failed && verdict === 'proven') notes.push(`before fails: ${failed.name}`);
  if (failed && (verdict === 'not-fixed' || verdict === 'regressed')) {
    notes.push(`after fails: ${failed.name}\n${failed.message ?? ''}`);
  }
  if (verdict === 'not-reproduced') notes.push('Both sides pass. If that is meant, tag the spec @guard.');
  return [...notes, ...warnings.map((warning) => `warning: ${warning}`), ...remarks.map((note) => `note: ${note}`)];
}

function indented(text: string): string {
  const lines = plain(text).trim().split('\n');
  // The cause comes first, and a process's last words last.
  if (lines.length > MOST_LINES)
    lines.splice(MOST_LINES / 2, lines.length - MOST_LINES, '... (the rest is in the report)');
  return lines.map((line) => `    ${line}`.trimEnd()).join('\n');
}

/** The revisions, where all specs that ran share them. */
function revisionsOf(scenarios: Scenario[]): string[] {
  const pairs = scenarios
    .filter(({ before, after }) => before.revision.label && after.revision.label)
    .map(({ before, after }) => `Before: ${revisionName(before.revision)}. After: ${revisionName(after.revision)}.`);
  return new Set(pairs).size === 1 ? [oneLine(pairs[0]!)] : [];
}
