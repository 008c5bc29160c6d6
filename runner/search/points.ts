// Turns the traffic of some runs into points: deliveries with a name that finds them again in the next run.
import type { Kind, Place } from '../../fixtures/schedule/schedule.js';
import type { Delivery } from '../../fixtures/schedule/trial.js';
import { streamOf } from '../../fixtures/schedule/wording.js';
import { globToRegExp } from '../../server/model/match/values.js';

export interface Point extends Omit<Delivery, 'count' | 'wide'> {
  /** It has a character of several bytes. */
  wide: boolean;
  /** Neither end of a run of like frames: it is there for its character. */
  middle: boolean;
  /** A later turn of a poll. Which answer its ordinal hits depends on the clock, so it makes a frail schedule. */
  polled: boolean;
  /** Its place among the deliveries of its kind on its stream. */
  index: number;
}

/** A number, or a long word with a digit that is not a version: a UUID, a hash, `msg_01ab`. */
const ID = /^\d+$|^(?=.*\d)(?!v\d)[\w%:-]{8,}$/;

/** A path that gives the same answer again this often is being polled. */
const POLL_REPEATS = 2;

export function keyOf({ kind, at }: { kind: Kind; at: Place }): string {
  return JSON.stringify([kind, at]);
}

/** Names deliveries as the baselines taught. */
export class Namer {
  /** The path segments that every baseline had. Any other is an id, whatever it looks like. */
  private readonly steady: Set<string>;

  constructor(private readonly baselines: Delivery[][]) {
    const [first = [], ...others] = baselines.map((run) => new Set(run.flatMap(({ at }) => at.url.split('/'))));
    this.steady = new Set([...first].filter((segment) => others.every((other) => other.has(segment))));
  }

  /** The points that all baselines have, the likeliest to show a race first. */
  shared(): Point[] {
    const runs = this.baselines.map((run) => this.pointsOf(run, (segment) => this.steady.has(segment)));
    const points = new Map<string, Point>();
    for (const [key, point] of runs.flatMap((run) => [...run.points])) {
      if (!runs.every((run) => run.has(point))) continue;
      const known = points.get(key) ?? point;
      points.set(key, { ...known, phase: Math.min(known.phase, point.phase), polled: known.polled || point.polled });
    }
    return [...points.values()].sort(likeliestFirst);
  }

  /** The points of a scheduled run that no baseline has: the app's recovery, which is where a second fault bites. */
  novel(run: Delivery[]): Point[] {
    const isSteady = (segment: string): boolean => this.steady.has(segment) || /^[a-z_.-]+$/.test(segment);
    const baselines = this.baselines.map((baseline) => this.pointsOf(baseline, isSteady));
    const points = [...this.pointsOf(run, isSteady).points.values()];
    return points.filter((point) => !baselines.some((baseline) => baseline.has(point))).sort(likeliestFirst);
  }

  private pointsOf(
    run: Delivery[],
    isSteady: (segment: string) => boolean,
  ): { points: Map<string, Point>; has(point: Point): boolean } {
    const points = new Map<string, Point>();
    const dull = run.filter((delivery) => delivery.dull);
    const lengths = new Map<string, number>();
    run.forEach(({ count, wide, ...delivery }, position) => {
      if (delivery.dull) return;
      const url = delivery.at.url.replace(/[^/]+/g, (part) => (isSteady(part) && !ID.test(part) ? part : '*'));
      const at = { ...delivery.at, url };
      const earlier = matchesIn(run.slice(0, position), delivery.kind, at);
      const polled = delivery.kind !== 'frame' && earlier > 0 && matchesIn(dull, 'request', at) >= POLL_REPEATS;
      const stream = `${delivery.kind} ${streamOf(at)}`;
      const start = lengths.get(stream) ?? 0;
      lengths.set(stream, start + count);
      // The middle of a run of like frames shows nothing that its ends do not.
      for (const offset of new Set([0, wide ?? 0, count - 1])) {
        const named = { ...at, nth: earlier + offset + 1 };
        const middle = offset > 0 && offset < count - 1;
        const point = { ...delivery, at: named, wide: offset === wide, middle, polled, index: start + offset };
        points.set(keyOf(point), point);
      }
    });
    return { points, has: ({ kind, at }) => matchesIn(run, kind, at) >= at.nth! };
  }
}

/** How many of these a barrier on `at` would count. Its URL and its name may be wider than the delivery's own. */
function matchesIn(deliveries: Delivery[], kind: Kind, at: Place): number {
  const url = globToRegExp(at.url);
  const fits = ({ at: other, terminal }: Delivery): boolean =>
    (['service', 'method', 'from'] as const).every((key) => at[key] === other[key]) &&
    (['event', 'text', 'json'] as const).every(
      (key) => at[key] === undefined || JSON.stringify(at[key]) === JSON.stringify(other[key]),
    ) &&
    (!at.terminal || terminal === true) &&
    url.test(other.url);
  return deliveries.reduce((sum, other) => sum + (other.kind === kind && fits(other) ? other.count : 0), 0);
}

/** Closing frames to the page, its other frames, its other traffic, the services', then polls. In each, the latest first. */
function likeliestFirst(a: Point, b: Point): number {
  const rank = ({ ofPage, kind, terminal, at }: Point): number =>
    (ofPage ? 0 : 3) + (kind !== 'frame' || at.from === 'client' ? 2 : terminal ? 0 : 1);
  // Concurrent requests arrive in any order, so their names decide: the same seed must give the same plan.
  const byText = (x: string, y: string): number => (x < y ? -1 : Number(x > y));
  return (
    Number(a.polled) - Number(b.polled) ||
    rank(a) - rank(b) ||
    b.phase - a.phase ||
    Number(a.at.method === 'GET') - Number(b.at.method === 'GET') ||
    byText(b.kind, a.kind) ||
    byText(streamOf(a.at), streamOf(b.at)) ||
    b.index - a.index
  );
}
