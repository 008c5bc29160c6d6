// The one predicate. It finds, confirms, proves, and runs in a kept test.
import { groupOf, read } from '../calm/tally.js';
import type { Usual } from '../calm/usual.js';
import { eventsOf, type Fact, type Moment, type Trace, type TraceEvent } from '../trace/trace.js';
import { actsOnce } from './acts-once.js';
import { mayDiffer } from './allowances.js';
import { converges, differencesOf } from './converges.js';
import { doesNotCrash } from './does-not-crash.js';
import { keepsItsWord } from './keeps-its-word.js';
import { neverGoesBack } from './never-goes-back.js';
import { JudgedRun } from './run.js';
import { strayedAt } from './strays.js';
import { ORACLES, type Oracle, type Violation } from './violation.js';

const PROPERTIES = [converges, neverGoesBack, actsOnce, keepsItsWord, doesNotCrash];

export interface Judgement {
  /** The most telling comes first. */
  violations: Violation[];
  /** From then on the run went its own way, rightly, and the rest of its test is no measure of the app. */
  strayedMs?: number;
}

/** Where a fault changes what the user does, each of `usuals` is something that they could have meant. Any will do. */
export function judge(trace: Trace, usuals: Usual[], oracles: readonly Oracle[] = ORACLES): Judgement {
  const all = usuals.map((usual) => against(new JudgedRun(trace, usual), oracles));
  const fitting = all.find(({ violations }) => violations.length === 0);
  if (fitting) return fitting;
  // What is wrong whatever they meant says most.
  const isAlways = ({ check }: Violation): boolean =>
    all.every((one) => one.violations.some((it) => it.check === check));
  const [{ violations }] = all as [Judgement];
  return { violations: [...violations.filter(isAlways), ...violations.filter((one) => !isAlways(one))] };
}

/** The groups in which a page should be given time to mend itself. After a restart only a later reload tells what it may lack. */
export function wrongGroups(trace: Trace, usual: Usual, moment: Moment): string[] {
  const run = new JudgedRun(trace, usual);
  return eventsOf(trace, 'view').flatMap((view) => {
    const own = view.moment === moment && usual.view(view.tab, moment);
    if (!own || (typeof moment === 'number' && (own.restless || view.restless))) return [];
    const mayLack = run.traitsAt(view.atMs).forgets === 'server' && !run.isExcused(view.atMs);
    const differences = differencesOf(run, view, own).filter((one) => mayLack || !mayDiffer(run, view, one));
    return differences.map(({ fact }) => `${view.tab} ${groupOf(fact)}`);
  });
}

/** The user has left, the late answer changed nothing, and nothing is stuck or has crashed. */
export function hasLeftQuietly(trace: Trace, usual: Usual): boolean {
  const run = new JudgedRun(trace, usual);
  const { releasedMs = 0, prevented } = run.faults.at(-1) ?? {};
  const isStuck = (fact: Fact): boolean => usual.isFamiliar(fact) && !usual.isSettled(fact);
  const isTelling = (event: TraceEvent): boolean =>
    (event.type === 'change' && event.atMs >= releasedMs) ||
    (event.type === 'view' && event.moment === 'end' && event.facts.some((fact) => isStuck(read(fact, run.reading))));
  return prevented === true || (!trace.some(isTelling) && doesNotCrash(run).length === 0);
}

function against(run: JudgedRun, oracles: readonly Oracle[]): Judgement {
  const strayedMs = strayedAt(run);
  const isCrash = ({ subject }: Violation): boolean => subject.symptom === 'exited';
  // Two writes that met may rightly end in any way, so only what the page has at rest can show a loss.
  const isKnowable = ({ oracle, atMs }: Violation): boolean =>
    atMs < (strayedMs ?? Infinity) && (oracle === 'ending' || oracle === 'reload' || !run.traitsAt(atMs).interleaves);
  const violations = PROPERTIES.flatMap((property) => property(run))
    .filter((one) => oracles.includes(one.oracle) && (one.oracle === 'errors' || isKnowable(one)))
    .sort((a, b) => Number(isCrash(b)) - Number(isCrash(a)) || ORACLES.indexOf(a.oracle) - ORACLES.indexOf(b.oracle));
  return { violations, strayedMs };
}
