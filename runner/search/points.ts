// Turns the traffic of some runs into points: deliveries with a name that finds them again in the next run.
import { ID, type Delivery, type Kind, type Place, type Point } from '../../fixtures/schedule/point.js';
import type { Notes } from '../../fixtures/schedule/trial.js';
import { streamOf } from '../../fixtures/schedule/wording.js';
import { globToRegExp } from '../../server/model/match/values.js';

/** A poll that is slower than this seldom comes by itself during a test: its reads are what the actions caused. */
const QUICK_POLL_MS = 1500;

export type Traffic = Pick<Notes, 'deliveries' | 'actions'>;

export function keyOf({ kind, at }: { kind: Kind; at: Place }): string {
  return JSON.stringify([kind, at]);
}

/** Names deliveries as the baselines taught. */
export class Namer {
  /** The path segments that every baseline had. Any other is an id, whatever it looks like. */
  private readonly steady: Set<string>;
  private readonly known: Set<string>;
  /** What the page asks for again and again. A short test may end before a poll has repeated its answer. */
  private readonly polled: Set<string>;

  constructor(private readonly baselines: (Traffic & Pick<Notes, 'polls'>)[]) {
    const segments = baselines.map(({ deliveries }) => new Set(deliveries.flatMap(({ at }) => at.url.split('/'))));
    this.known = new Set(segments.flatMap((some) => [...some]));
    this.steady = new Set([...this.known].filter((segment) => segments.every((some) => some.has(segment))));
    const quick = baselines.flatMap(({ polls }) => polls).filter(({ everyMs }) => everyMs <= QUICK_POLL_MS);
    this.polled = new Set(quick.map(({ at }) => streamOf(this.name(at))));
  }

  /** With `*` for each id. A word that no baseline had is part of the app's recovery. */
  name(at: Place): Place {
    const isSteady = (part: string): boolean =>
      !ID.test(part) && (this.steady.has(part) || (!this.known.has(part) && /^[a-z_.-]+$/.test(part)));
    return { ...at, url: at.url.replace(/[^/]+/g, (part) => (isSteady(part) ? part : '*')) };
  }

  /** The points that all baselines have, the latest first. */
  shared(): Point[] {
    const points = new Map<string, Point>();
    for (const point of this.baselines.flatMap((run) => this.pointsOf(run))) {
      if (!this.baselines.every((run) => has(run, point))) continue;
      const known = points.get(keyOf(point)) ?? point;
      points.set(keyOf(point), {
        ...known,
        phase: Math.min(known.phase, point.phase),
        polled: known.polled || point.polled,
      });
    }
    return oneForEachAction([...points.values()].sort(latestFirst));
  }

  /** The points of a scheduled run that no baseline has: the app's recovery, which is where a second fault bites. */
  novel(run: Traffic): Point[] {
    const points = this.pointsOf(run, (point) => !this.baselines.some((baseline) => has(baseline, point)));
    return points.sort(latestFirst);
  }

  private pointsOf(
    { deliveries, actions }: Traffic,
    wanted: (point: Pick<Point, 'kind' | 'at'>) => boolean = () => true,
  ): Point[] {
    const dull = deliveries.filter((delivery) => delivery.dull);
    const named = deliveries.flatMap((delivery, position) => {
      if (delivery.dull) return [];
      const at = this.name(delivery.at);
      const earlier = matchesIn(deliveries.slice(0, position), delivery.kind, at);
      if (!wanted({ ...delivery, at: { ...at, nth: earlier + delivery.count } })) return [];
      const polled =
        delivery.kind !== 'frame' &&
        earlier > 0 &&
        (matchesIn(dull, 'request', at) > 0 || (this.polled.has(streamOf(at)) && asksAgain(deliveries, position)));
      return { ...delivery, at, earlier, polled, lane: `${delivery.kind} ${streamOf(at)} ${at.from}` };
    });
    const reads = named.filter(
      ({ kind, at, ofPage, stream }) => kind === 'response' && (at.method === 'GET' || !ofPage) && !stream,
    );

    return named.flatMap((delivery) => {
      const { count, wide, earlier, lane, ...rest } = delivery;
      const { kind, at, phase } = delivery;
      const sameLane = named.filter((other) => other.lane === lane);
      // Of one action that the journey makes again and again, the first and last time stand for all.
      const again = sameLane.filter((other) => actions[other.phase - 1]?.name === actions[phase - 1]?.name);
      if (again.some((other) => other.phase < phase) && again.some((other) => other.phase > phase)) return [];

      const group = sameLane.filter((other) => other.phase === phase);
      const alike = group.filter((other) => keyOf(other) === keyOf(delivery));
      const start = countOf(group.slice(0, group.indexOf(delivery)));
      const total = countOf(group);
      const stages = kind === 'frame' ? { end: total - 1, midway: Math.floor(total / 3), start: 0 } : {};
      const edges = [delivery === alike[0] && 0, delivery === alike.at(-1) && count - 1];
      const isWide = delivery === group.find((other) => other.wide !== undefined);
      const offsets = [...edges, isWide && wide, ...Object.values(stages).map((index) => index - start)];
      const within = offsets.filter((offset) => typeof offset === 'number').filter((one) => one >= 0 && one < count);

      return [...new Set(within)]
        .map((offset): Point => ({
          ...rest,
          at: { ...at, nth: earlier + offset + 1 },
          wide: isWide && offset === wide,
          edge: edges.includes(offset),
          stage: (['end', 'start', 'midway'] as const).find((stage) => stages[stage] === start + offset),
          write: at.method !== 'GET',
          lastRead: delivery === reads.findLast((read) => read.phase === phase && read.ofPage === delivery.ofPage),
          followed: actions.slice(phase).some((action) => action.kind === 'input' && action.waited),
          index: start + offset,
        }))
        .filter(wanted);
    });
  }
}

/**
 * The clock decides which turn of a poll an ordinal hits, and where the middle is of a stream whose length varies. So
 * after each action the earliest answer stands for all turns, and the earliest middle for all middles.
 */
function oneForEachAction(sorted: Point[]): Point[] {
  const laneOf = ({ kind, at, phase }: Point): string => `${kind} ${streamOf(at)} ${at.from} ${phase}`;
  const earliest = (some: Point[]): Set<Point> => new Set(new Map(some.map((one) => [laneOf(one), one])).values());
  const turns = earliest(sorted.filter(({ polled, kind }) => polled && kind === 'response'));
  const middles = earliest(sorted.filter(({ stage }) => stage === 'midway'));
  return sorted
    .filter((point) => !point.polled || point.write || turns.has(point))
    .map((point) => (point.stage === 'midway' && !middles.has(point) ? { ...point, stage: undefined } : point));
}

/** The request at this position, or the one that it answers, is the same as the last to its address. */
function asksAgain(deliveries: Delivery[], position: number): boolean {
  const stream = streamOf(deliveries[position]!.at);
  const asked = deliveries
    .slice(0, position + 1)
    .filter(({ kind, at }) => kind === 'request' && streamOf(at) === stream);
  return asked.at(-1)?.content === asked.at(-2)?.content;
}

function countOf(deliveries: Delivery[]): number {
  return deliveries.reduce((sum, { count }) => sum + count, 0);
}

function has({ deliveries }: Traffic, { kind, at }: Pick<Point, 'kind' | 'at'>): boolean {
  return matchesIn(deliveries, kind, at) >= at.nth!;
}

/** How many of these a barrier on `at` would count. Its URL and its name may be wider than the delivery's own. */
function matchesIn(deliveries: Delivery[], kind: Kind, at: Place): number {
  const url = globToRegExp(at.url);
  const fits = ({ at: other, terminal }: Delivery): boolean =>
    (['service', 'method', 'from'] as const).every((key) => at[key] === other[key]) &&
    url.test(other.url) &&
    (['event', 'text', 'json'] as const).every(
      (key) => at[key] === undefined || JSON.stringify(at[key]) === JSON.stringify(other[key]),
    ) &&
    (!at.terminal || terminal === true);
  return countOf(deliveries.filter((other) => other.kind === kind && fits(other)));
}

function latestFirst(a: Point, b: Point): number {
  // Concurrent requests arrive in any order, so their names decide: the same seed must give the same plan.
  const byText = (x: string, y: string): number => (x < y ? -1 : Number(x > y));
  return (
    b.phase - a.phase ||
    Number(b.write) - Number(a.write) ||
    byText(b.kind, a.kind) ||
    // While a server's own source is held, its work is unfinished however slow or quick the machine is.
    Number(a.kind === 'frame' && a.ofPage) - Number(b.kind === 'frame' && b.ofPage) ||
    byText(streamOf(a.at), streamOf(b.at)) ||
    b.index - a.index
  );
}
