import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { groupBy } from '../../core/trace/trace.js';
import { HoldframeError } from '../../server/model/errors.js';
import { digest } from '../../server/system/paths.js';
import { EXIT, Interrupted } from '../exit.js';
import { INCOMPLETE, replaceOutput } from '../output/folder.js';
import { COSTS_FILE, readCosts } from '../playwright/costs.js';
import type { Plan } from '../playwright/messages.js';
import { failedOutside, Pool } from '../playwright/pool.js';
import { absoluteRevision } from '../prove/call.js';
import { plural } from '../report/wording.js';
import { FlakyTests, testsAbout } from '../reproduce/flaky-tests.js';
import type { Findings } from '../search/findings.js';
import type { Test } from '../search/progress.js';
import { Search } from '../search/search.js';
import { summarize } from '../search/summarize.js';
import { isPartial, saysNothing } from '../search/wording.js';
import { Progress } from '../terminal/progress.js';
import { readAccepted, settingsOf, type ExploreCall } from './call.js';
import { chooseChanged, readChanges } from './changed.js';
import { codeOf, Memory } from './memory.js';
import { conclusion, narrator } from './terminal.js';
import { Watched } from './watched.js';
import { writeEvidence, writeFindings } from './write.js';

interface Outcome {
  findings: Findings;
  /** What ended the search early. */
  failure?: HoldframeError;
}

const AFRESH = { nothing: 'There is no search to resume', changed: 'The code has changed since the last search' };

/** Searches, writes what it found, and returns the exit code. An interrupt is thrown only once that is written. */
export async function explore(call: ExploreCall, signal: AbortSignal): Promise<number> {
  const progress = new Progress();
  // Earlier evidence stays until there is a whole new result.
  const hasEvidence = existsSync(join(call.out, 'findings.json'));
  const outOf = (failure: Outcome['failure']): string =>
    failure && hasEvidence ? join(call.out, INCOMPLETE) : call.out;
  const isBeside = ({ failure }: Outcome): boolean => outOf(failure) !== call.out;
  const { findings, failure } = await replaceOutput(
    call.out,
    (dir) => searchInto(dir, call, outOf, progress, signal),
    isBeside,
  ).finally(() => progress.stop());
  console.log(`\n${conclusion(findings, outOf(failure))}`);
  if (failure) throw failure;
  return exitCodeOf(findings, call.allowPartial);
}

/** Whether a shard has anything to try depends on how the tests were dealt, so `merge` judges that. */
export function exitCodeOf(findings: Findings, allowPartial = false): number {
  if (findings.findings.length > 0) return EXIT.failed;
  if (isPartial(findings) && !allowPartial) return EXIT.partial;
  if (findings.shard || findings.account || !saysNothing(findings)) return EXIT.ok;
  if (findings.chosen && findings.journeys.length === 0 && !isPartial(findings)) return EXIT.ok;
  const { stopped, journeys, points, faults } = findings;
  const cause =
    stopped === 'time'
      ? 'The time ran out first. Raise --time, or go on with --resume.'
      : journeys.length === 0
        ? 'No selected test passes by itself.'
        : points.total > 0
          ? 'No fault could be made to happen. The report says why.'
          : `The tests have no traffic that ${faults.join(', ')} can happen to. Choose other --faults, or tests that use the network.`;
  throw new HoldframeError(`There was no point to try, so this search says nothing. ${cause}`);
}

async function searchInto(
  dir: string,
  call: ExploreCall,
  outOf: (failure: Outcome['failure']) => string,
  progress: Progress,
  signal: AbortSignal,
): Promise<Outcome> {
  const { revision, selection, shard, reset, allowRemote, blockRemote, recording } = call;
  const settings = settingsOf(call, readAccepted(call.accept));
  const costsFile = shard && (call.costs ?? (existsSync(COSTS_FILE) ? COSTS_FILE : undefined));
  const costs = Object.entries(readCosts(costsFile)).sort(([a], [b]) => (a < b ? -1 : 1));
  const changes = call.changed === undefined ? undefined : await readChanges(call.changed, call.out);
  const memory = new Memory(call.out);
  const pool = new Pool();
  const close = async (): Promise<void> => {
    const { errors = [] } = (await pool.close()) ?? {};
    if (errors.length > 0) throw failedOutside(errors);
  };
  progress.status('Starting');
  try {
    const { plan, testDirs } = await pool.start({
      invocation: {
        id: randomUUID(),
        command: 'explore',
        side: 'after',
        after: absoluteRevision(revision),
        reset,
        allowRemote,
        blockRemote,
        recording,
      },
      selection,
      signal,
      shard: shard && { ...shard, costs: costsFile && resolve(costsFile) },
      narrowing: { firstProject: !selection.projects },
      onOutput: (text, stream) => progress.write(text, stream),
    });
    if (!testDirs) await close();
    const remembered = memory.open(await codeOf(plan, call), call.resume ?? false);
    if (call.resume)
      progress.line(remembered ? `${AFRESH[remembered]}, so this one starts afresh` : 'Going on from the last search');
    const selected = testDirs ? testsAbout(call.reproduce ?? [], testsOf(plan)) : [];
    if (changes) progress.status('Seeing what each test runs');
    const { tests = selected, chosen } =
      (changes && (await chooseChanged(selected, changes, pool, plan.configDir))) ?? {};
    const watched = new Watched(pool);
    const search: Search = new Search(
      tests,
      settings,
      watched,
      memory.kept,
      narrator(progress, () => search),
    );
    progress.line(`Running ${plural(tests.length, 'test')}, each first with no fault`);

    const flaky = new FlakyTests(search, pool, progress, call.reproduce);
    const failure = await (call.reproduce ? Promise.resolve() : search.run())
      .then(() => flaky.lookInto((test) => watched.failureOf(test)))
      .then(close)
      .then(
        () => undefined,
        (error: unknown) => (error instanceof HoldframeError ? error : Promise.reject(error)),
      );
    if (failure && !tests.some(({ experiment }) => experiment) && search.ledger.runs.length === 0) throw failure;
    if (!shard && !failure && tests.length > 0 && tests.every(({ marked }) => marked)) {
      throw new HoldframeError(`No test to search: every selected one is skipped. ${tests[0]?.skipped ?? ''}`);
    }
    progress.status('Writing the evidence');
    const cases = memory.keep(await codeOf(plan, call), search);
    const { faults, oracles, depth, seed } = settings;
    const findings = summarize(search, cases, {
      allRuns: pool.runs,
      revision: pool.revision,
      stopped: failure && (failure instanceof Interrupted ? 'interrupted' : 'error'),
      shard: shard && { ...shard, selection: digest([plan.digest, faults, oracles, depth, seed, costs, call.changed]) },
    });
    const context = { call: { ...call, out: outOf(failure) }, plan, testDirs: testDirs ?? [], memoryDir: memory.dir };
    await writeEvidence(dir, findings.findings, cases, context, signal);
    flaky.complete(findings);
    findings.chosen = chosen;
    if (!call.reproduce && !call.resume) findings.costs = watched.costs(tests);
    writeFindings(dir, findings);
    return { findings, failure };
  } finally {
    // Whatever ended it has been thrown already.
    await pool.close().catch(() => {});
  }
}

/** A kept test only repeats one that is there already. */
function testsOf(plan: Plan): Test[] {
  const specs = plan.specs.filter(({ pinned }) => !pinned);
  const paths = groupBy(specs, ({ titlePath }) => titlePath.at(-1));
  return specs.map((spec) => {
    const isShared = paths
      .get(spec.titlePath.at(-1))!
      .some(({ titlePath }) => titlePath.join() !== spec.titlePath.join());
    return { spec, title: isShared ? spec.titlePath.join(' › ') : spec.titlePath.at(-1)! };
  });
}
