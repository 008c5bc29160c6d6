// The files that a search hands back.
import { cpSync, writeFileSync } from 'node:fs';
import { extname, join, relative, resolve } from 'node:path';
import type { Scrub } from '../../fixtures/evidence/scrub.js';
import { isWithin } from '../../server/system/paths.js';
import { filesOfRun } from '../output/store-run.js';
import type { Ready } from '../../fixtures/playwright/dispatcher.js';
import type { Plan } from '../playwright/messages.js';
import { guessStart } from '../init/guess.js';
import { Project } from '../init/project.js';
import { commandOf } from '../prove/call.js';
import { ReportFiles } from '../report/files.js';
import { drawProofs, type Subject } from '../report/proof/index.js';
import { CONFIRMATIONS, replay, reproduces } from '../search/confirm.js';
import type { Finding, Findings } from '../search/findings.js';
import type { Runner, Seen } from '../search/runs.js';
import { scheduleOf } from '../search/summarize.js';
import type { Case } from '../search/suspects.js';
import { stepsInWords } from '../search/wording.js';
import type { ExploreCall } from './call.js';
import { keptTest } from './kept-test.js';
import { exploreReport } from './report.js';

export const DEFAULT_OUT = 'artifacts/explore';

const WIDTHS = [
  { width: 1440, height: 900 },
  { width: 390, height: 844 },
];

/** A failing run and a run with no fault. */
export type Pair = [failing: Seen, control: Seen];

export interface Context extends Pick<Ready, 'testDirs'> {
  call: ExploreCall;
  plan: Plan;
  scrub: Scrub;
  /** Where the runs' files are. It is private. */
  memoryDir: string;
}

/** The finding at 1440 and 390, as far as it shows there. The width that it was found at stands in for the rest. */
export async function atBothWidths(runner: Runner, found: Case): Promise<Pair[]> {
  const own: Pair = [found.failing, found.control];
  const pairs = await Promise.all(
    WIDTHS.map(async (viewport): Promise<Pair> => {
      if (own[0].viewport?.width === viewport.width) return own;
      const [failing, control] = await Promise.all(
        [found.steps, []].map((steps) => replay(runner, found, steps, { recorded: true, viewport })),
      );
      return reproduces(failing!, found, found.steps) && control!.result.outcome === 'passed'
        ? [failing!, control!]
        : own;
    }),
  );
  return [...new Set(pairs)];
}

/** Writes each finding's schedule, regression spec and pictures, and names them in it. Returns the specs kept out. */
export async function writeEvidence(
  dir: string,
  findings: Finding[],
  cases: Map<Case, Pair[]>,
  context: Context,
  signal: AbortSignal,
): Promise<Map<Finding, string>> {
  const { call, plan, scrub, memoryDir } = context;
  const hidden = new Map<Finding, string>();
  const subjects = [...cases].map(([found, pairs], index): Subject => {
    const finding = findings[index]!;
    const { file, line } = found.journey.spec;
    const stem = finding.schedule.replace('.schedule.json', '');
    writeJson(join(dir, finding.schedule), scheduleOf(found));
    const selection = {
      filters: [],
      config: call.selection.config,
      start: call.selection.start ?? (plan.needsStart ? guessStart(new Project('.')) : undefined),
      projects: call.selection.projects && [found.journey.project],
    };
    const proof = { selection, before: call.revision ?? 'HEAD', repeat: CONFIRMATIONS, reset: call.reset };
    finding.prove = commandOf({ ...proof, schedule: join(call.out, finding.schedule) }, scrub);

    const source = resolve(plan.configDir, file);
    finding.file = scrub(relative('.', source));
    const spec = keptTest({ source, line, schedule: scheduleOf(found), title: finding.title });
    const name = `${stem}.race${/\.(spec|test|e2e)\.\w+$/.exec(file)?.[0] ?? `.spec${extname(file)}`}`;
    if ('why' in spec) console.log(`No test to keep: ${spec.why}`);
    else {
      finding.spec = isCollected(context) ? `${name}.txt` : name;
      writeFileSync(join(dir, finding.spec), spec.text);
    }

    const runs = [found.failing, found.control, ...pairs.flat()];
    for (const path of runs.flatMap(({ result }) => filesOfRun(result))) cpSync(join(memoryDir, path), join(dir, path));
    const { revision = { label: '' } } = found.failing;
    return {
      folder: stem,
      title: finding.test,
      fault:
        stepsInWords(found.steps)
          .replace(/^./, (first) => first.toUpperCase())
          .replaceAll('`', '"') + '.',
      sides: { before: { name: 'With the fault', revision }, after: { name: 'No fault', revision } },
      pairs: pairs.map(([failing, control]) => ({
        viewport: failing.viewport ?? null,
        before: failing.result,
        after: control.result,
      })),
    };
  });
  for (const [index, proof] of (await drawProofs(dir, subjects, signal)).entries()) {
    Object.assign(findings[index]!, { proof: proof?.image, films: proof?.films.map(({ path }) => path) });
  }
  return hidden;
}

export function writeFindings(dir: string, findings: Findings): void {
  writeJson(join(dir, 'findings.json'), findings);
  writeFileSync(join(dir, 'report.html'), exploreReport(new ReportFiles(dir), findings));
}

/** Whether Playwright would take a spec in `--out` for one of the project's. The default folder ignores itself. */
function isCollected({ call: { out }, testDirs }: Context): boolean {
  const ignored = resolve(out) === resolve(DEFAULT_OUT);
  return testDirs.some(({ dir, respectsGitIgnore }) => isWithin(dir, resolve(out)) && !(ignored && respectsGitIgnore));
}

function writeJson(file: string, data: object): void {
  writeFileSync(file, `${JSON.stringify(data, null, 2)}\n`);
}
