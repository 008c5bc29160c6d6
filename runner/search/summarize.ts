// Turns a search into the content of `findings.json`.
import { FAULT_NAMES } from '../../fixtures/schedule/faults/index.js';
import type { Schedule } from '../../fixtures/schedule/schedule.js';
import { slug } from '../output/paths.js';
import { firstFailure } from '../report/specs.js';
import { plural } from '../report/wording.js';
import { barrierCode } from './code.js';
import type { Aside, Finding, Findings } from './findings.js';
import type { Attempt, Search } from './search.js';
import type { Case } from './suspects.js';
import { sentenceOf, stepsInWords } from './wording.js';

export function scheduleOf(found: Case): Schedule {
  const { journey, check, steps } = found;
  return { schema: 1, test: journey.title, file: journey.file, check, ...journey.script(steps, found) };
}

/** Those that are not accepted, in the order of `findings`. */
export function reported(search: Search): Case[] {
  return search.suspects.found.filter((found) => search.acceptance(found) === undefined);
}

export function summarize(
  search: Search,
  facts: Pick<Findings, 'allRuns' | 'revision' | 'stopped' | 'shard'>,
): Findings {
  const { plan, suspects, attempts, settings, journeys } = search;
  // A retry replaces the first try.
  const finals = [...new Map(attempts.map((attempt) => [attempt.candidate, attempt])).values()];
  const singles = finals.filter(({ candidate }) => candidate.steps.length === 1);
  const wasReached = ({ reading }: Attempt): boolean => reading.kind !== 'unreached';
  const tried = singles.filter(wasReached).length;
  const named = ({ candidate }: Attempt): { test: string; title: string } => ({
    test: candidate.journey.title,
    title: stepsInWords(candidate.steps),
  });
  const asides = (kind: 'assumption' | 'unreached'): Aside[] =>
    finals.flatMap((one) => (one.reading.kind === kind ? [{ ...named(one), reason: one.reading.reason }] : []));
  const skipped = [
    ...search.skipped.filter(({ marked }) => !marked),
    ...[...suspects.givenUp].map(([{ title, file }, reason]) => ({ title, file, reason })),
  ];
  const names = new Set<string>();
  return {
    schema: 1,
    runs: attempts.length,
    allRuns: facts.allRuns,
    points: {
      total: plan.counts.singles,
      tried,
      unreached: singles.length - tried,
      equivalent: plan.counts.equivalent,
    },
    deeper: { total: plan.counts.deeper, tried: finals.filter(wasReached).length - tried },
    discarded: finals.filter(({ reading }) => reading.kind === 'discarded').length,
    faults: settings.faults,
    untriedFaults: FAULT_NAMES.filter((fault) => !settings.faults.includes(fault)),
    oracles: settings.oracles,
    depth: settings.depth,
    seed: settings.seed,
    revision: facts.revision,
    shard: facts.shard,
    stopped: facts.stopped ?? search.stopped,
    journeys: journeys.map(({ title, file, project, immediate }) => ({
      test: title,
      file,
      project,
      immediate: immediate.length > 0 ? immediate : undefined,
    })),
    untriedTests: search.waiting.length,
    findings: reported(search).map((found) => findingOf(found, names)),
    accepted: suspects.found.flatMap((found) => {
      const reason = search.acceptance(found);
      return reason === undefined
        ? []
        : { title: `${found.id} ${sentenceOf(found)}`, test: found.journey.title, reason };
    }),
    unconfirmed: suspects.unconfirmed.map(({ times, of, ...suspect }) => ({
      title: sentenceOf(suspect),
      test: suspect.journey.title,
      reason: of ? `It failed again in ${times} of ${of} runs.` : 'It was run once.',
      steps: suspect.steps,
    })),
    assumptions: asides('assumption'),
    unreached: asides('unreached'),
    skipped: skipped.map(({ title, file, reason }) => ({ title, test: file, reason })),
    leftOut: leftOutOf(search),
    tried: attempts.map((attempt) => ({ run: attempt.run, ...named(attempt), result: attempt.reading.kind })),
  };
}

/** A stem that none of `taken` has. */
export function freeName(stem: string, taken: Set<string>): string {
  let name = stem;
  for (let n = 2; taken.has(name); n++) name = `${stem}-${n}`;
  taken.add(name);
  return name;
}

function findingOf(found: Case, taken: Set<string>): Finding {
  const { id, journey, check, claim, times, of, run, steps, alike, failing, control } = found;
  const saw = claim && firstFailure(failing.result)?.message;
  return {
    id,
    title: saw ? `${stepsInWords(steps)}: ${saw}` : sentenceOf(found),
    fault: claim && stepsInWords(steps),
    saw,
    oracle: claim?.oracle,
    test: journey.title,
    file: journey.file,
    line: journey.spec.line,
    check,
    times,
    of,
    firstRun: run,
    schedule: `${freeName(slug(journey.title) || 'journey', taken)}.schedule.json`,
    code: barrierCode(steps),
    alike: alike.map(
      (other) => stepsInWords(other.steps) + (other.journey === journey ? '' : ` in "${other.journey.title}"`),
    ),
    failing: failing.result,
    control: control.result,
  };
}

/** Each thing once, with the tests that it goes for. */
function leftOutOf({ journeys }: Search): Aside[] {
  const all = journeys.flatMap(({ title: test, leftOut, calibration, baselines }) => {
    const noisy = Object.entries(calibration?.tooNoisy ?? {}).map(
      ([name, why]) => [`the ${name} oracle`, why] as const,
    );
    const drift = calibration?.drift
      ? [['data from earlier runs', `${calibration.drift} --reset clears it.`] as const]
      : [];
    const remote = baselines[0]!.remoteWrites.map(
      (host) =>
        [`traffic to ${host}`, 'Every run repeats its writes. `use.allowedHosts` keeps them on this machine.'] as const,
    );
    return [...leftOut, ...noisy, ...drift, ...remote].map(([title, reason]) => ({ title, test, reason }));
  });
  const firsts = all.filter((one) => one === all.find(({ title }) => title === one.title));
  return firsts.map((first) => {
    const more = all.filter(({ title }) => title === first.title).length - 1;
    return more > 0 ? { ...first, test: `${first.test}, and ${plural(more, 'more test')}` } : first;
  });
}
