// Turns a search into the content of `findings.json`.
import { FAULT_NAMES } from '../../core/faults/index.js';
import type { Schedule } from '../../core/stored/schedule.js';
import { slug } from '../output/paths.js';
import type { RunResult } from '../results.js';
import type { Case } from './cases.js';
import { isViolation } from './experiment.js';
import type { Aside, Finding, Findings } from './findings.js';
import type { Search } from './search.js';
import { sentenceOf } from './wording.js';

export function scheduleOf({ test, spec, script, symptom }: Case<unknown>): Schedule {
  return { schema: 1, test, file: spec.file, check: script.claim?.check ?? (symptom as string), ...script };
}

/** `cases` are all that it has found. Its findings are those that are not accepted, in the same order. */
export function summarize(
  search: Search,
  cases: Case<RunResult>[],
  facts: Pick<Findings, 'allRuns' | 'revision' | 'stopped' | 'shard'>,
): Findings {
  const { ledger, settings, tests } = search;
  const { accepted, faults, depth, seed } = settings;
  const searched = tests.filter(({ experiment }) => experiment);
  const names = new Set<string>();
  const stopped = facts.stopped ?? search.stopped;
  const untried = tests.filter(({ done, skipped }) => !done && skipped === undefined);
  return {
    schema: 1,
    ...facts,
    stopped,
    faults,
    depth,
    seed,
    untriedTests: untried.length,
    lackOnlyLeave: untried.filter(({ lacksOnlyLeave }) => lacksOnlyLeave).length,
    runs: ledger.runs.length,
    points: {
      total: ledger.count('points'),
      tried: ledger.count('points', 'tried', 'blamed'),
      unreached: ledger.count('points', 'unreached'),
      equivalent: ledger.equivalent,
    },
    deeper: { total: ledger.count('deeper'), tried: ledger.count('deeper', 'tried', 'blamed') },
    discarded: ledger.count('points', 'discarded'),
    untriedFaults: FAULT_NAMES.filter((fault) => !faults.includes(fault)),
    oracles: [...settings.oracles],
    journeys: searched.map(({ title, spec: { file, project }, experiment }) => ({
      test: title,
      file,
      project,
      immediate: experiment!.manner.immediate,
    })),
    searchedTests: tests.filter(({ done, skipped }) => done && skipped === undefined).length,
    selfSkipped: tests.filter(({ marked }) => marked).length,
    findings: cases.filter(({ id }) => !(id in accepted)).map((found) => findingOf(found, names)),
    accepted: cases.flatMap(({ id, fault, symptom, test }) =>
      id in accepted
        ? { code: 'accepted', title: `${id} ${sentenceOf(fault, symptom)}`, test, reason: accepted[id]! }
        : [],
    ),
    unmatched: Object.keys(accepted).filter((id) => !cases.some((found) => found.id === id)),
    unconfirmed: coded('not-repeated', search.cases.unconfirmed),
    assumptions: coded('test-assumption', ledger.assumptions),
    unreached: coded('not-reached', ledger.unreached),
    skipped: tests.flatMap(({ title, spec, skipped, marked, experiment, code }) =>
      skipped === undefined || marked
        ? []
        : {
            code: code ?? (experiment ? 'stopped-passing' : 'fails-by-itself'),
            title,
            test: spec.file,
            reason: skipped,
          },
    ),
    leftOut: coded('fault-unavailable', [...search.leftOut.values()]),
    tried: ledger.runs,
  };
}

function coded<One extends Aside>(code: string, list: One[]): One[] {
  return list.map((one) => ({ code, ...one }));
}

/** A stem that none of `taken` has. */
export function freeName(stem: string, taken: Set<string>): string {
  let name = stem;
  for (let n = 2; taken.has(name); n++) name = `${stem}-${n}`;
  taken.add(name);
  return name;
}

function findingOf(found: Case<RunResult>, taken: Set<string>): Finding {
  const { id, test, spec, symptom, fault, times, of, run, code, alike, own, cause } = found;
  return {
    id,
    test,
    times,
    of,
    code,
    alike,
    fault,
    cause,
    title: sentenceOf(fault, symptom),
    saw: isViolation(symptom) ? symptom.sentence : undefined,
    oracle: isViolation(symptom) ? symptom.oracle : undefined,
    file: spec.file,
    line: spec.line,
    check: scheduleOf(found).check!,
    firstRun: run,
    schedule: `${freeName(slug(test) || 'test', taken)}.schedule.json`,
    failing: own[0],
    control: own[1],
  };
}
