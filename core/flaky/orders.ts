// The orders that may make a test fail as it is written, the likeliest first.
import { namerOf, pointsOf, pollsIn, type Point } from '../calm/points.js';
import { isData } from '../faults/fault.js';
import type { Step } from '../faults/index.js';
import { streamOf, UNTIL } from '../trace/step.js';
import { eventsOf, groupBy, type Trace } from '../trace/trace.js';
import type { Moved } from './order.js';

/** Longer than a short time-out or a toast, and well within Playwright's 5 s for an assertion. */
export const SLOW_MS = 2000;

/** Only one delivery at a time can be this late without any test failing. */
export const SLOWEST_MS = 3500;

/** How many of the answers that had moved are tried by themselves. */
const SUSPECTS = 3;

/** An answer can overtake those of this many actions before its own. */
const REACH = 2;

/** What a passing run offers to delay. */
export class Orders {
  readonly points: Point[];
  private readonly pointsBySteps = new WeakMap<Step['at'], Point>();
  private readonly polled: string[];
  private readonly name: ReturnType<typeof namerOf>;

  /** The first of `calm` is that run. What it sent after `untilMs` cannot have caused the failure. */
  constructor(
    private readonly calm: Trace[],
    private readonly quietMs = UNTIL.quietMs,
    untilMs = Infinity,
  ) {
    this.name = namerOf(calm);
    const polls = pollsIn(calm[0]!, this.name);
    this.polled = polls.map(({ at }) => streamOf(at));
    this.points = pointsOf(calm[0]!, this.name, polls).filter(
      ({ request }) => request.ofPage && request.atMs <= untilMs,
    );
  }

  pointOf({ at }: Step): Point {
    return this.pointsBySteps.get(at)!;
  }

  /** The delivery comes as late as the test allows. */
  late(point: Point, quietMs = this.quietMs): Step {
    const { kind, action, request } = point;
    const stream = streamOf(point.at);
    if (kind === 'frame' || this.polled.includes(stream)) return this.step(point, action, point.at.nth, quietMs);
    // A test that does not wait may have begun its next action before a request leaves. Its own calls must not count.
    const own = eventsOf(this.calm[0]!, 'action').findLast((one) => one.by === 'request' && one.action < action);
    const from = Math.min(action, (own?.action ?? 0) + 1);
    const alike = eventsOf(this.calm[0]!, 'request').filter(
      (one) => one.action >= from && streamOf(this.name(one.at)) === stream,
    );
    return this.step(point, from, alike.indexOf(request) + 1, quietMs);
  }

  /** The delivery, and all else of its action, comes before the test goes on. */
  early(point: Point, quietMs = this.quietMs): Step {
    return { ...this.step(point, Math.max(1, point.action), point.at.nth, quietMs), ofTest: true };
  }

  /** Those that make the order of a failing run. */
  like(moved: Moved[]): Step[][] {
    const [late, early] = [true, false].map((isLate) =>
      moved.flatMap((one) =>
        one.late === isLate
          ? this.pointsAt(one)
              .slice(0, 1)
              .map((point) => ({ ...one, point }))
          : [],
      ),
    );
    const suspects = late!.slice(0, SUSPECTS);
    const last = this.lastOfEachAction().at(-1);
    return [
      ...suspects.slice(0, 1).map(({ point }) => [this.late(point)]),
      ...early!.slice(0, 1).map(({ point }) => [this.early(point)]),
      ...suspects.flatMap(({ point, tookMs, ...one }) => [
        [this.late(point)],
        [this.late(point), this.early(last!)],
        ...this.pointsAt(one)
          .slice(1)
          .filter(({ write }) => write)
          .map((asked) => [this.late(asked)]),
        ...(tookMs > this.quietMs ? [[this.late(point, Math.round(tookMs) + this.quietMs)]] : []),
      ]),
      late!.map(({ point }) => this.late(point)),
    ];
  }

  /** A few with many deliveries each, and then one delivery at a time, from the last. */
  all(): Step[][] {
    const { points } = this;
    const answers = points.filter(({ kind, request }) => kind === 'response' && request.resource !== 'script');
    const requests = points.filter(
      (one) => one.kind === 'request' && isData(one) && (one.write || one.request.stream || !one.request.status),
    );
    const frames = points.filter(({ stage, at }) => stage && at.from !== 'client');
    const scripts = points.filter(({ kind, request }) => kind === 'response' && request.resource === 'script');
    // A development server has hundreds. The largest and the last of an action stand for them.
    const bundles = [...groupBy(scripts, ({ action }) => action).values()].flatMap((own) => [
      ...new Set([own.reduce((a, b) => (b.request.size > a.request.size ? b : a)), own.at(-1)!]),
    ]);
    const data = answers.filter(isData);
    const lasts = this.lastOfEachAction();
    const late = (some: Point[], quietMs?: number): Step[] => some.map((point) => this.late(point, quietMs));
    const isWithin = ({ action }: Point, last: Point): boolean =>
      action <= last.action && action >= last.action - REACH;
    // A stale answer does its harm only if the test looks after it has landed.
    const landing = (some: Point[], last: Point): Step[][] =>
      some.some((one) => isWithin(one, last))
        ? [[...late(some.filter((one) => isWithin(one, last))), this.early(last)]]
        : [];
    const singles = [...answers, ...requests, ...bundles, ...frames].sort((a, b) => b.atMs - a.atMs);
    return [
      ...[data, bundles, requests, frames].map((some) => late(some)),
      lasts.map((point) => this.early(point)),
      ...lasts
        .slice(-1 - REACH)
        .reverse()
        .flatMap((last) => [data, requests].flatMap((some) => landing(some, last))),
      ...[answers, frames].map((some) => late(some, Math.max(SLOW_MS, this.quietMs))),
      ...singles.flatMap((point) => {
        const last = isData(point) ? lasts.findLast((one) => isWithin(point, one)) : undefined;
        return [late([point]), ...(last ? landing([point], last) : [])];
      }),
      ...lasts.toReversed().map((point) => [this.early(point)]),
      ...data.toReversed().map((point) => late([point], Math.max(SLOWEST_MS, this.quietMs))),
      // A read that reaches its server late sees newer data.
      ...points.filter((one) => one.kind === 'request' && isData(one)).map((point) => late([point])),
    ];
  }

  /** Its response, and then its request. */
  pointsAt({ index }: Pick<Moved, 'index'>): Point[] {
    const request = eventsOf(this.calm[0]!, 'request').filter(({ ofPage }) => ofPage)[index];
    return this.points.filter((point) => point.request === request && point.kind !== 'frame').reverse();
  }

  private lastOfEachAction(): Point[] {
    const own = groupBy(this.points, ({ action }) => action);
    return [...own.values()]
      .map((points) => points.findLast(isData) ?? points.at(-1)!)
      .sort((a, b) => a.action - b.action);
  }

  private step(point: Point, afterAction: number, nth: number | undefined, quietMs: number): Step {
    const at = { ...point.at, nth };
    this.pointsBySteps.set(at, point);
    return { action: 'delay', kind: point.kind, at, afterAction, until: { quietMs, maxMs: quietMs + UNTIL.maxMs } };
  }
}
