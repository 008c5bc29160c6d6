// The files that a search hands back.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, join, relative, resolve } from 'node:path';
import type { Ready } from '../../fixtures/playwright/dispatcher.js';
import { isWithin } from '../../server/system/paths.js';
import { guessStart } from '../init/guess.js';
import { Project } from '../init/project.js';
import { answer } from '../output/answer.js';
import { filesOfRun } from '../output/store-run.js';
import type { Plan } from '../playwright/messages.js';
import { commandOf } from '../prove/call.js';
import { placesOf } from '../report/cause.js';
import { ReportFiles } from '../report/files.js';
import { drawProofs, type Subject } from '../report/proof/index.js';
import { capital } from '../report/wording.js';
import type { Case } from '../search/cases.js';
import { CONFIRMATIONS } from '../search/confirm.js';
import type { Finding, Findings } from '../search/findings.js';
import { scheduleOf } from '../search/summarize.js';
import { saysNothing } from '../search/wording.js';
import type { ExploreCall } from './call.js';
import { findingMarkdown } from './finding-markdown.js';
import { keptTest } from './kept-test.js';
import type { StoredRun } from './memory.js';
import { exploreReport } from './report.js';

export const DEFAULT_OUT = 'artifacts/explore';

const NEEDS_CALM = {
  why: 'It shows only beside a calm run of the same data. Commit the schedule, and run it with `holdframe prove --schedule`.',
};

export interface Context extends Pick<Ready, 'testDirs'> {
  call: ExploreCall;
  plan: Plan;
  /** Where the runs' files are. It is private. */
  memoryDir: string;
}

/** Writes each finding's schedule, kept test and pictures, and names them in it. */
export async function writeEvidence(
  dir: string,
  findings: Finding[],
  cases: Case<StoredRun>[],
  context: Context,
  signal: AbortSignal,
): Promise<void> {
  const { call, plan, memoryDir } = context;
  const subjects = findings.map((finding): Subject => {
    const found = cases.find(({ id }) => id === finding.id)!;
    const { file, line, project } = found.spec;
    const stem = finding.schedule.replace('.schedule.json', '');
    writeJson(join(dir, finding.schedule), scheduleOf(found));
    const selection = {
      filters: [],
      config: call.selection.config,
      start: call.selection.start ?? (plan.needsStart ? guessStart(new Project('.')) : undefined),
      projects: call.selection.projects && [project],
    };
    const { revision: before = 'HEAD', reset, blockRemote } = call;
    finding.prove = commandOf({
      selection,
      before,
      repeat: CONFIRMATIONS,
      reset,
      blockRemote,
      schedule: join(call.out, finding.schedule),
    });

    const source = resolve(plan.configDir, file);
    finding.file = relative('.', source);
    const spec = found.isKeepable
      ? keptTest({ source, line, schedule: scheduleOf(found), title: finding.title })
      : NEEDS_CALM;
    const name = `${stem}.race${/\.(spec|test|e2e)\.\w+$/.exec(file)?.[0] ?? `.spec${extname(file)}`}`;
    if ('why' in spec) finding.noSpec = spec.why;
    else {
      finding.spec = isCollected(context) ? `${name}.txt` : name;
      finding.specNeeds = spec.env.length > 0 ? spec.env : undefined;
      writeFileSync(join(dir, finding.spec), spec.text);
    }

    for (const path of [...found.own, ...found.pairs.flat()].flatMap(filesOfRun))
      cpSync(join(memoryDir, path), join(dir, path));
    const { revision = { label: '' } } = found.own[0];
    return {
      folder: stem,
      title: finding.test,
      fault: `${capital(found.fault).replaceAll('`', '"')}.`,
      saw: finding.saw,
      source: finding.cause && placesOf(finding.cause, 1),
      sides: { before: { name: 'With the fault', revision }, after: { name: 'No fault', revision } },
      pairs: found.pairs.map(([failing, control]) => ({
        viewport: failing.viewport ?? null,
        before: failing,
        after: control,
      })),
    };
  });
  for (const [index, proof] of (await drawProofs(dir, subjects, signal)).entries()) {
    Object.assign(findings[index]!, { proof: proof?.image, films: proof?.films.map(({ path }) => path) });
  }
}

export function writeFindings(dir: string, findings: Findings): void {
  for (const finding of findings.findings) {
    finding.markdown = `${finding.schedule.replace(/\.schedule\.json$/, '')}/finding.md`;
    mkdirSync(dirname(join(dir, finding.markdown)), { recursive: true });
    writeFileSync(join(dir, finding.markdown), findingMarkdown(finding));
  }
  answer.result = findings;
  answer.codes = {
    0: 'nothing-found',
    1: 'found',
    2: saysNothing(findings) && findings.stopped !== 'error' ? 'no-point' : undefined,
  };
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
