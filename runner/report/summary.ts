import type { Results, Scenario, SideResult } from '../results.js';
import { differenceOf, EXPECTED, type Part } from './difference.js';
import type { ReportFiles } from './files.js';
import { codeBlock, gfm, image, join, link, table, type Markdown } from './markdown.js';
import { checksOf, firstFailure, outcomesOf, ran, shotPairs, SIDES, specsOf, whySkipped, type Spec } from './specs.js';
import { storyOf } from './story.js';
import { clip, headline, INTERRUPTED, revisionName, SIDE_NAMES, VERDICTS, viewportName, type Tone } from './wording.js';

/** GitHub rejects a comment above 65,536 characters, and a step's whole summary above 1 MiB. Both leave room for more. */
const COMMENT_BYTES = 60_000;
const STEP_SUMMARY_BYTES = 512 * 1024;

const MARKS: Record<Tone, string> = { good: '✅', bad: '❌', warn: '⚠️', quiet: '➖' };

export interface Sources {
  /** For the timelines. */
  files?: ReportFiles;
  /** Where the folder of the results is served. */
  assetsUrl?: string;
}

/** The text of `summary.md`, which fits into a comment. */
export function summary(results: Results, sources: Sources): string {
  return fitted(results, { ...sources, withImages: true }, COMMENT_BYTES);
}

/** The summary for `GITHUB_STEP_SUMMARY`, where an image at a relative path cannot load. */
export function stepSummary(results: Results, sources: Sources = {}): string {
  return fitted(results, { ...sources, withImages: sources.assetsUrl !== undefined }, STEP_SUMMARY_BYTES);
}

type Style = Sources & { withImages: boolean };

/** What needs attention comes first, so it is the good news that is left out. */
function fitted(results: Results, style: Style, bytes: number): string {
  let room = bytes;
  let shortened = false;
  const fitting = <T>(items: T[], draw: (item: T) => Markdown, share = 1): Markdown[] => {
    const floor = room * (1 - share);
    const kept: Markdown[] = [];
    for (const item of items) {
      const block = draw(item);
      const size = Buffer.byteLength(block.source) + 2;
      if (room - size >= floor) {
        room -= size;
        kept.push(block);
      } else shortened = true;
      if (shortened && room - floor < 1000) break;
    }
    return kept;
  };
  const list = (title: Markdown, head: Markdown[], specs: Spec[], cell: (spec: Spec) => Markdown): Markdown[] => {
    const rows = fitting(specs, (spec) => gfm`| ${clip(spec.title, 300)} | ${cell(spec)} |`, 0.4);
    return rows.length > 0 ? [gfm`${title}${join([table(head, []), ...rows], '\n')}`] : [];
  };
  const all = specsOf(results.scenarios);
  const specs = all.filter(ran);
  const verdicts = ({ scenarios }: Spec): Markdown =>
    join(
      scenarios.map((one) => gfm`${verdictOf(one)} ${one.project}`),
      '<br>',
    );
  const blocks = [
    ...fitting(opening(results), (block) => block, 0.3),
    ...list(gfm``, [gfm`Spec`, gfm`Verdict`], specs.length > 1 ? specs : [], verdicts),
    ...fitting(specs, (spec) => section(spec, style)),
    ...list(
      gfm`### Skipped on both sides\n\n`,
      [gfm`Spec`, gfm`Why`],
      all.filter((spec) => !ran(spec)),
      (spec) => gfm`${whySkipped(spec)}`,
    ),
  ];
  const report = style.assetsUrl ? link('report.html', 'report.html', style.assetsUrl) : gfm`\`report.html\``;
  const ending = shortened
    ? gfm`This summary was shortened to fit. Everything is in ${report}.`
    : gfm`The screens and timelines are in ${report}.`;
  return `${join([...blocks, ending], '\n\n').source}\n`;
}

function opening({ scenarios, errors = [], shard, command, incomplete }: Results): Markdown[] {
  const part = shard ? ` (shard ${shard.current} of ${shard.total})` : '';
  return [
    gfm`## holdframe: ${headline(scenarios, errors) + part}`,
    ...(incomplete ? [gfm`${MARKS.warn} **Incomplete:** ${INTERRUPTED}`] : []),
    ...errors.map((error) => gfm`${MARKS.bad} **Error outside the specs:** ${clip(error, 600)}`),
    ...(command ? [gfm`To reproduce:\n\n${codeBlock('sh', command)}`] : []),
  ];
}

function verdictOf({ verdict }: Scenario): Markdown {
  return gfm`${MARKS[VERDICTS[verdict].tone]} **${verdict}**`;
}

function section({ title, file, scenarios }: Spec, style: Style): Markdown {
  const sides = SIDES.map((side) => {
    // A project that was skipped knows no revision.
    const revisions = scenarios.map((scenario) => scenario[side].revision);
    const known = revisions.filter(({ label, commit }) => label || commit);
    const names = new Set((known.length > 0 ? known : revisions).map(revisionName));
    return gfm`${SIDE_NAMES[side]}: ${[...names].join(', ')}`;
  });
  const { withImages, assetsUrl, files } = style;
  const rows = scenarios.flatMap((scenario) => [
    [gfm`${viewportName(scenario)}<br>${verdictOf(scenario)}`, ...SIDES.map((side) => outcomeCell(scenario[side]))],
    ...(withImages && !scenario.proof ? imageRows(scenario, assetsUrl) : []),
  ]);
  const proofs = [...new Set(scenarios.flatMap(({ proof }) => proof ?? []))];
  const films = scenarios.flatMap((one) => (one.film ? link(`Film at ${viewportName(one)}`, one.film, assetsUrl) : []));
  const film = scenarios.find((one) => one.film)?.film;
  const pictures = [
    ...proofs.map((path) => image('Picture of before and after at the same step', path, assetsUrl)),
    ...(film ? [image('Film of before and after', film, assetsUrl), join(films.slice(1), ' · ')] : []),
  ];
  const blocks = [
    gfm`### ${clip(title, 300)}`,
    join(story(scenarios, files), '\n'),
    table([gfm`Viewport`, ...sides], rows),
    join(notesOf(scenarios), '\n'),
    ...(withImages ? pictures : []),
    gfm`Spec: ${file}`,
  ];
  return join(
    blocks.filter(({ source }) => source !== ''),
    '\n\n',
  );
}

function story(scenarios: Scenario[], files: ReportFiles | undefined): Markdown[] {
  const told = scenarios.map((scenario) => storyOf(files, scenario)).find(Boolean);
  if (!told) return [];
  const { check, fault, saw, time } = told;
  const found = differenceOf(check);
  // `**` would not close after punctuation, and `gfm` trims each value.
  const drawn = (parts: Part[]): Markdown =>
    join(
      parts.map(({ text, marked }) => {
        const [lead, trail] = [/^\s/, /\s$/].map((edge) => (edge.test(text) ? gfm` ` : gfm``));
        return marked ? gfm`${lead!}<ins><b>${text}</b></ins>${trail!}` : gfm`${lead!}${text}${trail!}`;
      }),
      '',
    );
  return [
    ...(fault ? [gfm`- **The fault:** ${fault}`] : []),
    gfm`- **The user saw:** ${time ? `${saw} ${time}.` : saw}`,
    ...(found
      ? [gfm`- **${EXPECTED[found.rule]}:** ${drawn(found.expected)}`, gfm`- **Received:** ${drawn(found.received)}`]
      : []),
  ];
}

function outcomeCell(side: SideResult): Markdown {
  const names = new Set(checksOf(side).flatMap(({ name, passed }) => (passed ? [] : clip(name, 200))));
  return join([gfm`${outcomesOf(side)}`, ...[...names].slice(0, 10).map((name) => gfm`✗ ${name}`)], '<br>');
}

/** For a scenario with no proof.png. */
function imageRows(scenario: Scenario, assetsUrl: string | undefined): Markdown[][] {
  const [before, after] = SIDES.map((side) =>
    scenario[side].runs.map((run) => firstFailure(run)?.badFrame?.path).find(Boolean),
  );
  return [...shotPairs(scenario).slice(0, 10), { name: 'first bad frame', before, after }]
    .filter((pair) => pair.before ?? pair.after)
    .map((pair) => [
      gfm`${viewportName(scenario)}<br>${pair.name}`,
      ...SIDES.map((side) =>
        pair[side] ? image(`${SIDE_NAMES[side]}: ${pair.name}`, pair[side], assetsUrl) : gfm`see the report`,
      ),
    ]);
}

/** What all viewports share is told once. */
function notesOf(scenarios: Scenario[]): Markdown[] {
  const all = scenarios.flatMap((scenario) => {
    const { reason, verdict, warnings = [], notes = [] } = scenario;
    const own = [
      ...(reason ? [[`Why ${verdict}`, reason]] : []),
      ...warnings.map((text) => ['Warning', text]),
      ...notes.map((text) => ['Note', text]),
    ];
    return own.map(([kind, text]) => ({ kind: kind!, text: clip(text!, 600), where: viewportName(scenario) }));
  });
  return all.flatMap((note) => {
    const alike = all.filter(({ kind, text }) => kind === note.kind && text === note.text);
    const where = alike.length < scenarios.length ? gfm` on ${alike.map((each) => each.where).join(', ')}` : gfm``;
    return alike[0] === note ? [gfm`- **${note.kind}**${where}: ${note.text}`] : [];
  });
}
