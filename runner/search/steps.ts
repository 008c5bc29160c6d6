// Turns points into steps, each with what a plan needs to order it.
import { FAULTS } from '../../fixtures/schedule/faults/index.js';
import type { Point } from '../../fixtures/schedule/point.js';
import type { Fault, Step } from '../../fixtures/schedule/schedule.js';
import { UNTIL } from '../../fixtures/schedule/step.js';
import { streamOf } from '../../fixtures/schedule/wording.js';
import { digest } from '../../server/system/paths.js';
import type { Journey } from './journey.js';
import { keyOf } from './points.js';

export interface Option {
  step: Step;
  /** How many actions the journey has begun by then. */
  phase: number;
  /** How soon to try it, from 0. */
  rank: number;
  /** Steps of one sort are alike, so each that has been tried puts the next further back. */
  sort: string;
  /** Of the steps that share it, in whichever test, one is enough. */
  equivalent?: string;
}

/** Each further step of one fault and rank in a test goes back this much, so that tests and faults take turns. */
const TURN = 0.25;

/** Each of the journey's faults at each of these points that it suits. */
export function optionsAt(journey: Journey, points: Point[]): Option[] {
  const { faults, quietMs, restartable } = journey;
  const until = { quietMs, maxMs: quietMs + UNTIL.maxMs - UNTIL.quietMs };
  return faults.flatMap((action) => {
    const turns = new Map<number, number>();
    const subjects = new Set<string>();
    return points.flatMap((point) => {
      const { kind, at, ofPage, stage, phase } = point;
      const rank = FAULTS[action].kinds.includes(kind) ? FAULTS[action].rank(point) : undefined;
      const subject = FAULTS[action].subject?.(point) ?? keyOf(point);
      if (rank === undefined || subjects.has(subject)) return [];
      subjects.add(subject);
      const turn = turns.get(rank) ?? 0;
      turns.set(rank, turn + 1);
      // Where the page calls a service, that is its backend. Where the app does, the service is a third party.
      const isBackend = action === 'restart' && ofPage && restartable.includes(at.service ?? '');
      const step: Step = { action, kind, at, until, ...(isBackend ? { service: at.service } : {}) };
      const sort = JSON.stringify([
        action,
        kind,
        { ...at, url: withoutNames(at.url), nth: undefined },
        stage,
        busyWith(points, phase),
      ]);
      return {
        step,
        phase,
        rank: rank + Math.min(turn * TURN, 2),
        sort,
        equivalent: equivalence(journey, action, point),
      };
    });
  });
}

/** One delivery is another matter for each way in which the page goes about that action. */
function busyWith(points: Point[], phase: number): string[] {
  const own = points.filter((point) => point.ofPage && point.phase === phase && (point.write || point.stream));
  return [...new Set(own.map(({ at }) => withoutNames(at.url)))].sort();
}

/** An id may be a plain word, as in /api/chats/NAME/stream. */
function withoutNames(url: string): string {
  return url.replace(/^((?:\/[^/]+){2})\/[^/]+(?=\/)/, '$1/*');
}

/** The single steps of a journey. */
export function optionsOf(journey: Journey): Option[] {
  const points = journey.namer.shared();
  const options = optionsAt(journey, points);
  const writes = points.filter(({ write, ofPage, kind, edge }) => write && ofPage && edge && kind !== 'frame');
  const delays = options.filter(({ step }) => step.action === 'delay' && writes.some(({ at }) => at === step.at));
  return [...options, ...journey.polls.flatMap((poll) => delays.flatMap((delay) => withPoll(delay, poll)))];

  /** A poll overtakes the held write. Or a poll from before the write is held, and lands after a newer one. */
  function withPoll(
    { step, phase, rank, sort, equivalent }: Option,
    { at, everyMs }: Journey['polls'][number],
  ): Option[] {
    const until = { ...step.until, maxMs: step.until!.maxMs! + Math.ceil(everyMs / 1000) * 1000 };
    const option = (name: string, later: number, changed: Step): Option => ({
      step: changed,
      phase,
      rank: rank + later,
      sort: `${name} ${streamOf(at)} ${sort}`,
      equivalent: equivalent && `${name} ${streamOf(at)} ${equivalent}`,
    });
    const stale: Step = { action: 'delay', kind: 'response', at, until, beforeAction: phase, overtakenBy: at };
    return [
      // A quicker poll overtakes any hold.
      ...(everyMs > journey.quietMs / 2 ? [option('slow', 0.5, { ...step, until, overtakenBy: at })] : []),
      ...(step.kind === 'request' && phase > 1 ? [option('stale', 1, stale)] : []),
    ];
  }
}

/**
 * Two plain tests are the same to a fault if they did the same, were sent much the same, and do the same next.
 * A journey with checks of its own may see what another does not.
 */
function equivalence(journey: Journey, action: Fault, { kind, at, phase }: Point): string | undefined {
  const { spec, baselines, namer, polls, calibration } = journey;
  if (!spec.plain || !calibration) return undefined;
  const { actions, deliveries } = baselines[0]!;
  // A subscription that a fault has killed shows only when it is needed.
  const lingers = FAULTS[action].harsh && (polls.length > 0 || deliveries.some(({ stream }) => stream === 'lasting'));
  const done = actions.slice(0, lingers ? undefined : phase + (action === 'overtake' ? 3 : 1));
  const sent = deliveries
    .filter((delivery) => delivery.phase <= phase && !delivery.dull)
    .map(({ at: place, size, count }) => JSON.stringify([namer.name(place), size, Math.round(Math.log2(count))]));
  return digest([
    spec.project,
    action,
    kind,
    at,
    done.map(({ name, waited }) => [name, waited]),
    [...new Set(sent)].sort(),
  ]);
}
