import { HoldframeError } from '../../server/model/errors.js';
import { digest } from '../../server/system/paths.js';
import { EXIT, Interrupted } from '../exit.js';
import { replaceOutput } from '../output/folder.js';
import type { Plan } from '../playwright/messages.js';
import { plural } from '../report/wording.js';
import { scrubberFor } from '../scrub.js';
import { BASELINES } from '../search/baselines.js';
import type { Findings } from '../search/findings.js';
import type { Named } from '../search/journey.js';
import { Search } from '../search/search.js';
import { reported, summarize } from '../search/summarize.js';
import type { Case } from '../search/suspects.js';
import { saysNothing } from '../search/wording.js';
import { Progress } from '../terminal/progress.js';
import { readAccepted, settingsOf, type ExploreCall } from './call.js';
import { codeOf, Memory } from './memory.js';
import { PoolRunner } from './pool-runner.js';
import { conclusion, narrator } from './terminal.js';
import { atBothWidths, writeEvidence, writeFindings, type Pair } from './write.js';

interface Outcome {
  findings: Findings;
  text: string;
  /** What ended the search early. */
  failure?: HoldframeError;
}

const AFRESH = { nothing: 'There is no search to resume', changed: 'The code has changed since the last search' };

/** Searches, writes what it found, and returns the exit code. An interrupt is thrown only once that is written. */
export async function explore(call: ExploreCall, signal: AbortSignal): Promise<number> {
  const progress = new Progress();
  const { findings, text, failure } = await replaceOutput(call.out, (dir) =>
    searchInto(dir, call, progress, signal),
  ).finally(() => progress.stop());
  console.log(`\n${text}`);
  if (failure) throw failure;
  return exitCodeOf(findings);
}

/** Whether a shard has anything to try depends on how the tests were dealt, so `merge` judges that. */
export function exitCodeOf(findings: Findings): number {
  if (findings.findings.length > 0) return EXIT.failed;
  if (findings.shard || !saysNothing(findings)) return EXIT.ok;
  const { stopped, journeys, points, faults } = findings;
  const cause =
    stopped === 'time'
      ? 'The time ran out first. Raise --time, or go on with --resume.'
      : journeys.length === 0
        ? 'No selected test passes by itself.'
        : points.total > 0
          ? 'No fault could be made to happen. The report says why.'
          : `No traffic that ${faults.join(', ')} can happen to was in every run. Choose other --faults, or tests that use the network.`;
  throw new HoldframeError(`There was no point to try, so this search says nothing. ${cause}`);
}

async function searchInto(dir: string, call: ExploreCall, progress: Progress, signal: AbortSignal): Promise<Outcome> {
  const accepted = readAccepted(call.accept);
  const memory = new Memory(call.out);
  const runner = new PoolRunner(call, memory);
  progress.status('Starting');
  try {
    const { plan, testDirs = [] } = await runner.start(progress, signal);
    const remembered = memory.open(await codeOf(plan, call), call.resume ?? false);
    if (call.resume) {
      progress.line(
        typeof remembered === 'number'
          ? `Going on after ${plural(remembered, 'run')}`
          : `${AFRESH[remembered]}, so this one starts afresh`,
      );
    }
    const tests = testsOf(plan);
    const settings = settingsOf(call, plan.allPlain ?? false, accepted);
    const search: Search = new Search(
      tests,
      settings,
      runner,
      narrator(progress, () => search),
    );
    progress.line(`Running ${plural(tests.length, 'test')} ${BASELINES} times with no fault`);
    progress.status('Learning what is usual');

    const cases = new Map<Case, Pair[]>();
    const work = async (): Promise<void> => {
      await search.run();
      progress.status('Writing the evidence');
      for (const found of call.recording === false ? [] : reported(search))
        cases.set(found, await atBothWidths(runner, found));
      await runner.close();
    };
    const failure = await work().then(
      () => undefined,
      (error: unknown) => (error instanceof HoldframeError ? error : Promise.reject(error)),
    );
    if (failure && search.journeys.length === 0) throw failure;
    if (
      !call.shard &&
      !failure &&
      search.skipped.length === plan.specs.length &&
      search.skipped.every(({ marked }) => marked)
    ) {
      throw new HoldframeError(`No journey found: every selected spec is skipped. ${search.skipped[0]?.reason ?? ''}`);
    }
    memory.sign(await codeOf(plan, call));

    const { faults, oracles, depth, seed } = settings;
    const findings = summarize(search, {
      allRuns: runner.runs,
      revision: runner.revision,
      stopped: failure && (failure instanceof Interrupted ? 'interrupted' : 'error'),
      shard: call.shard && { ...call.shard, selection: digest([plan.digest, faults, oracles, depth, seed]) },
    });
    const pictured = new Map(
      reported(search).map((found): [Case, Pair[]] => [found, cases.get(found) ?? [[found.failing, found.control]]]),
    );
    const context = { call, plan, testDirs, scrub: scrubberFor(plan), memoryDir: memory.dir };
    const hidden = await writeEvidence(dir, findings.findings, pictured, context, signal);
    writeFindings(dir, findings);
    return { findings, text: conclusion(findings, call.out, hidden), failure };
  } finally {
    // Whatever ended it has been thrown already.
    await runner.close().catch(() => {});
  }
}

/** A regression spec only repeats a test that is there already. */
function testsOf(plan: Plan): Named[] {
  const scrub = scrubberFor(plan);
  const specs = plan.specs.filter(({ pinned }) => !pinned);
  return specs.map((spec) => {
    const last = spec.titlePath.at(-1)!;
    const isShared = specs.some(
      ({ titlePath }) => titlePath.at(-1) === last && titlePath.join() !== spec.titlePath.join(),
    );
    return {
      spec,
      title: scrub(isShared ? spec.titlePath.join(' › ') : last),
      file: scrub(spec.file),
      project: scrub(spec.project),
    };
  });
}
