import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HoldframeError } from '../../server/model/errors.js';
import { EXIT, Interrupted } from '../exit.js';
import { replaceOutput } from '../output/folder.js';
import { filesOfRun } from '../output/store-run.js';
import { commandOf } from '../prove/call.js';
import { ReportFiles } from '../report/files.js';
import { plural } from '../report/wording.js';
import { scrubberFor } from '../scrub.js';
import { Progress } from '../terminal/progress.js';
import type { ExploreCall } from './call.js';
import { CONFIRMATIONS } from './confirm.js';
import { findingsOf, scheduleOf, type Finding, type Findings } from './findings.js';
import { BASELINES, findJourneys } from './journeys.js';
import { BatchRunner } from './batch-runner.js';
import { exploreReport } from './report.js';
import { Search } from './search.js';
import { conclusion } from './terminal.js';

interface Outcome {
  findings: Findings;
  proveOf: (finding: Finding) => string;
  /** What ended the search early. */
  failure?: HoldframeError;
}

/** Searches, writes what it found, and returns the exit code. An interrupt is thrown only once that is written. */
export async function explore(call: ExploreCall, signal: AbortSignal): Promise<number> {
  const progress = new Progress();
  const runner = new BatchRunner(mkdtempSync(join(tmpdir(), 'holdframe-explore-')), call, progress, signal);
  const { findings, proveOf, failure } = await replaceOutput(call.out, (dir) =>
    searchInto(dir, call, runner, progress),
  ).finally(() => {
    progress.stop();
    rmSync(runner.dir, { recursive: true, force: true });
  });
  console.log(`\n${conclusion(findings, proveOf)}\nReport: ${join(call.out, 'report.html')}`);
  if (failure) throw failure;
  return findings.findings.length > 0 ? EXIT.failed : EXIT.ok;
}

async function searchInto(dir: string, call: ExploreCall, runner: BatchRunner, progress: Progress): Promise<Outcome> {
  progress.line(`Running each journey ${BASELINES} times with no fault`);
  const count = (): void => progress.status(`${plural(runner.runs, 'baseline')} done`);
  count();
  const { plan, journeys, revision } = await findJourneys(runner, count);
  const search = new Search(journeys, call, runner, progress);
  const points = plural(search.plan.singles.length, 'point');
  progress.line(`${points} in ${plural(journeys.length, 'journey')}, with a budget of ${plural(call.budget, 'run')}`);

  let failure: HoldframeError | undefined;
  try {
    await search.run();
  } catch (error) {
    if (!(error instanceof HoldframeError)) throw error;
    failure = error;
    search.suspects.fileWaiting();
  }
  const stopped = failure && (failure instanceof Interrupted ? 'interrupted' : 'error');
  const findings = findingsOf(search, journeys, call, { allRuns: runner.runs, revision, stopped });

  const proveOf = (finding: Finding): string => {
    const { journey } = search.suspects.found[findings.findings.indexOf(finding)]!;
    const selection = { filters: [], config: call.selection.config, projects: [journey.project].filter(Boolean) };
    const schedule = join(call.out, finding.schedule);
    return commandOf(
      { selection, before: call.revision ?? 'HEAD', repeat: CONFIRMATIONS, schedule },
      scrubberFor(plan),
    );
  };
  const write = (file: string, data: object): void =>
    writeFileSync(join(dir, file), `${JSON.stringify(data, null, 2)}\n`);
  findings.findings.forEach(({ schedule, failing, control }, index) => {
    write(schedule, scheduleOf(search.suspects.found[index]!));
    for (const file of [failing, control].flatMap(filesOfRun)) cpSync(join(runner.dir, file), join(dir, file));
  });
  write('findings.json', findings);
  writeFileSync(join(dir, 'report.html'), exploreReport(new ReportFiles(dir), findings, proveOf));
  return { findings, proveOf, failure };
}
