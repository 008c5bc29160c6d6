import type { Results, Scenario, SideResult } from '../results.js';
import { codeBlock, image, join, gfm, table, type Markdown } from './markdown.js';
import { checksOf, firstFailure, outcomesOf, ran, shotPairs, SIDES, specsOf, whySkipped, type Spec } from './specs.js';
import {
  clip,
  duration,
  headline,
  INTERRUPTED,
  revisionName,
  SIDE_NAMES,
  VERDICTS,
  viewportName,
  type Tone,
} from './wording.js';

/** GitHub rejects a step's whole summary above 1 MiB. Half is left for whatever else the step writes. */
const STEP_SUMMARY_BYTES = 512 * 1024;

const MARKS: Record<Tone, string> = { good: '✅', bad: '❌', warn: '⚠️', quiet: '➖' };

/** The text of `summary.md`. Its images are relative to the folder of the results. */
export function summary(results: Results): string {
  return `${join(blocksOf(results, true), '\n\n').source}\n`;
}

/** The summary for `GITHUB_STEP_SUMMARY`: without images, which cannot load there, and within its size limit. */
export function stepSummary(results: Results): string {
  const blocks = blocksOf(results, false);
  let room = STEP_SUMMARY_BYTES;
  const kept = blocks.filter((block) => {
    const bytes = Buffer.byteLength(block.source) + 2;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  });
  const ending =
    kept.length < blocks.length
      ? gfm`This summary was shortened to fit. Everything is in \`report.html\`.`
      : gfm`The shots and timelines are in \`report.html\`.`;
  return `${join([...kept, ending], '\n\n').source}\n`;
}

function blocksOf(results: Results, withImages: boolean): Markdown[] {
  const all = specsOf(results.scenarios);
  const specs = all.filter(ran);
  const sections = specs.map((spec) => section(spec, withImages));
  return [...opening(results), ...overview(specs), ...sections, ...skipped(all.filter((spec) => !ran(spec)))];
}

function skipped(specs: Spec[]): Markdown[] {
  if (specs.length === 0) return [];
  const rows = specs.map((spec) => [gfm`${spec.title}`, gfm`${whySkipped(spec)}`]);
  return [gfm`### Skipped on both sides\n\n${table([gfm`Spec`, gfm`Why`], rows)}`];
}

function opening({ scenarios, errors = [], shard, command, incomplete }: Results): Markdown[] {
  const part = shard ? ` (shard ${shard.current} of ${shard.total})` : '';
  const title = gfm`## holdframe: ${headline(scenarios, errors) + part}`;
  const failures = errors.map((error) => gfm`${MARKS.bad} **Error outside the specs:** ${clip(error, 600)}`);
  if (incomplete) failures.unshift(gfm`${MARKS.warn} **Incomplete:** ${INTERRUPTED}`);
  return [title, ...failures, ...(command ? [gfm`To reproduce:\n\n${codeBlock('sh', command)}`] : [])];
}

function overview(specs: Spec[]): Markdown[] {
  if (specs.length < 2) return [];
  const rows = specs.map(({ title, scenarios }) => {
    const verdicts = scenarios.map((scenario) => gfm`${verdictOf(scenario)} ${scenario.project}`);
    return [gfm`${title}`, join(verdicts, '<br>')];
  });
  return [table([gfm`Spec`, gfm`Verdict`], rows)];
}

function verdictOf({ verdict }: Scenario): Markdown {
  return gfm`${MARKS[VERDICTS[verdict].tone]} **${verdict}**`;
}

function section({ title, file, scenarios }: Spec, withImages: boolean): Markdown {
  const sides = SIDES.map((side) => {
    const names = new Set(scenarios.map((scenario) => revisionName(scenario[side].revision)));
    return gfm`${SIDE_NAMES[side]}: ${[...names].join(', ')}`;
  });
  const rows = scenarios.flatMap((scenario) => [outcomeRow(scenario), ...(withImages ? imageRows(scenario) : [])]);
  const notes = scenarios.flatMap(notesOf);
  const blocks = [gfm`### ${title}`, gfm`Spec: ${file}`, table([gfm`Viewport`, ...sides], rows)];
  return join(notes.length > 0 ? [...blocks, join(notes, '\n')] : blocks, '\n\n');
}

function outcomeRow(scenario: Scenario): Markdown[] {
  return [
    gfm`${viewportName(scenario)}<br>${verdictOf(scenario)}`,
    ...SIDES.map((side) => outcomeCell(scenario[side])),
  ];
}

function outcomeCell(side: SideResult): Markdown {
  const failures = checksOf(side).filter((check) => !check.passed);
  const lines = failures
    .filter((check, index) => failures.findIndex(({ name }) => name === check.name) === index)
    .map(({ name, badFrame }) => gfm`✗ ${badFrame ? `${name} (wrong for ${duration(badFrame.durationMs)})` : name}`);
  return join([gfm`${outcomesOf(side)}`, ...lines], '<br>');
}

function imageRows(scenario: Scenario): Markdown[][] {
  const badFrames = SIDES.map((side) =>
    scenario[side].runs.map((run) => firstFailure(run)?.badFrame?.path).find(Boolean),
  );
  const pairs = [...shotPairs(scenario), { name: 'first bad frame', before: badFrames[0], after: badFrames[1] }];
  return pairs
    .filter((pair) => pair.before ?? pair.after)
    .map((pair) => [
      gfm`${viewportName(scenario)}<br>${pair.name}`,
      ...SIDES.map((side) => (pair[side] ? image(`${SIDE_NAMES[side]}: ${pair.name}`, pair[side]) : gfm`none`)),
    ]);
}

function notesOf(scenario: Scenario): Markdown[] {
  const { reason, verdict, warnings = [] } = scenario;
  const where = viewportName(scenario);
  const notes = warnings.map((warning) => gfm`- **Warning** on ${where}: ${clip(warning, 600)}`);
  return reason ? [gfm`- **Why ${verdict}** on ${where}: ${clip(reason, 600)}`, ...notes] : notes;
}
