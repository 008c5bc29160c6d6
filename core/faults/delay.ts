import type { Point } from '../calm/points.js';
import { KINDS, UNTIL } from '../trace/step.js';
import { groupBy } from '../trace/trace.js';
import { isData, outlasting, together, type Fault, type Try, type Turn } from './fault.js';

/** A hold outlasts the timers of the page up to this, so a quicker poll overtakes any. */
export const HOLD_TIMERS_MS = 1200;

const MOST_AT_ONCE = 12;
/** A page's own scripts are asked for within this of each other. */
const TOGETHER_MS = 10;

export const delay: Fault = {
  summary: 'hold a delivery until everything else is quiet',
  kinds: KINDS,
  traits: () => ({}),
  endsInReverse: true,

  // Holds end in reverse, so one run puts every two of its deliveries in the other order.
  plan(turn) {
    const { points, action, midStream } = turn;
    // Nothing is left of the page that a test navigates away from.
    const isLate = (point: Point): boolean =>
      isData(point) || (point.request.resource === 'document' && action?.by !== 'navigation');
    const answers = points.filter((point) => point.kind === 'response' && isLate(point));
    // A late read sees newer data, which seldom hurts. A late subscription misses some.
    const requests = points.filter((one) => one.kind === 'request' && isData(one) && (one.write || one.request.stream));
    const frames = points.filter(({ kind, request }) => kind === 'frame' && request.ofPage);
    // The rest of a stream waits behind each of these in turn. A document's first frame is its head.
    const edges = frames.filter(({ edge, stage, request }) => edge && stage !== 'end' && request.resource === 'data');
    const lasts = frames.filter(({ stage, at }) => stage === 'end' && at.from !== 'client');
    const reads = answers.filter(({ write, request }) => !write && !request.stream);
    const scripts = points.filter(({ kind, request }) => kind === 'response' && request.resource === 'script');
    // Those that were asked for before any had arrived. A module that another imports cannot run too early.
    const loose = scripts.filter(
      ({ atMs }) => atMs < Math.min(...scripts.map(({ request }) => request.endMs ?? Infinity)) + TOGETHER_MS,
    );
    const sources = points.filter(({ kind, request }) => kind === 'response' && !request.ofPage);
    // Reads of a later wave are held in their turn anyway.
    const hasRival = reads.some(({ wave }) => answers.some((one) => !reads.includes(one) && one.wave >= wave));
    const waves = midStream ? [...groupBy(answers, ({ wave }) => wave).values()] : [answers];
    return outlasting(turn, [
      ...together([...sources, ...lasts]),
      ...together(requests),
      ...waves.flatMap((wave) => together(wave)),
      // A read may itself be late, while all else goes on.
      ...together(hasRival && !midStream ? reads : []),
      ...together(edges.slice(0, MOST_AT_ONCE)),
      ...together(loose.length > 1 ? loose.slice(0, MOST_AT_ONCE) : []),
      ...withPolls(turn, requests),
    ]);
  },

  inWords: (delivery, { ofTest }) => `delaying ${ofTest ? 'the test until after ' : ''}${delivery}`,

  async play(stage) {
    await stage.quiet();
    if (stage.step.overtakenBy) {
      await stage.overtaken();
      await stage.quiet();
    }
    await stage.release();
  },
};

/** A slow poll overtakes the held write. Or a poll from before the write is held, and lands after it. */
function withPolls({ polls, points, action }: Turn, requests: Point[]): Try[] {
  const writes = requests.filter(({ write }) => write);
  const changes = action?.by !== 'navigation' && points.some((point) => point.write && isData(point));
  return polls.flatMap(({ at, everyMs }) => {
    const until = { maxMs: UNTIL.maxMs + Math.ceil(everyMs / 1000) * 1000 };
    const stale = { kind: 'response' as const, at, until, beforeAction: action?.action, afterAction: undefined };
    return [
      ...(everyMs > HOLD_TIMERS_MS ? together(writes.slice(0, 1), { until, overtakenBy: at }) : []),
      ...(changes && action ? [{ steps: [stale] }] : []),
    ];
  });
}
