import type { Point } from '../calm/points.js';
import { KINDS, streamOf } from '../trace/step.js';
import { withoutIds } from '../trace/text.js';
import { eventsOf, groupBy, type TraceEvent } from '../trace/trace.js';
import { isData, stepAt, together, type Fault, type Try, type Turn } from './fault.js';

/** A person does not get further ahead of a page than this many actions. */
const FURTHEST = 4;

export const overtake: Fault = {
  summary: "hold an answer or a script, and let the user's next action come first",
  kinds: KINDS,
  traits: ({ kind, at, pauses }) => ({
    user: pauses ? 'more' : 'early',
    reorders: kind === 'request' || at.from === 'client' || at.service !== undefined,
  }),

  plan(turn) {
    const { points, all } = turn;
    const ahead = aheadOf(turn);
    const [next] = ahead;
    if (!next) return pausesOf(turn);
    const tries = (held: Point[], actions = ahead): Try[] =>
      together(held, { ahead: actions.map(({ page }) => withoutIds(page)) }).map((one) => ({
        ...one,
        through: actions.at(-1)!.action,
      }));
    const answers = points.filter((point) => point.kind === 'response' && isData(point));
    const waves = [...groupBy(answers, ({ wave }) => wave).values()];
    // Any one of a page's bundles keeps it from starting.
    const scripts = points.filter(({ kind, request }) => kind === 'response' && request.resource === 'script');
    const isBare = points.findLast(({ request }) => request.resource === 'document')?.request.isBare;
    const bundle = scripts.sort((a, b) => b.request.size - a.request.size).slice(0, isBare ? 0 : 1);
    const frames = points.filter(({ kind, at, request }) => kind === 'frame' && at.from !== 'client' && request.ofPage);
    const isSentAgain = ({ at }: Point): boolean =>
      all.some((one) => one.action === ahead.at(-1)!.action && streamOf(one.at) === streamOf(at));
    const sent = all.filter((one) => one.action === ahead.at(-1)!.action && one.request.ofPage);
    const loads = sent.some(({ request }) => request.resource === 'document') && !sent.some(({ write }) => write);
    // A write may reach its server after the next one to that address, or after the next page is made, unless the user is told to wait.
    // Writes to two addresses may rightly have another result in the other order. A subscription may miss an action.
    const isRaced = (one: Point): boolean =>
      one.write ? isSentAgain(one) || (loads && !showsWork(turn, one)) : one.request.stream === 'lasting';
    const requests = points.filter((one) => one.kind === 'request' && isData(one) && isRaced(one));
    const groups = [
      ...waves,
      bundle,
      requests,
      ...(['start', 'midway', 'end'] as const).map((when) => frames.filter(({ stage }) => stage === when)),
      points.filter(
        ({ kind, request, stage }) => !request.ofPage && (kind === 'response' ? !request.stream : stage === 'midway'),
      ),
    ];
    // What is typed early may be wiped, whether or not it is sent early too.
    const typing = next.by === 'typing' && ahead.length > 1 ? [...waves, bundle] : [];
    // Or it arrives in its order, but while the next action waits for its own answer.
    const awaited = all.find((one) => one.action === ahead.at(-1)!.action && one.kind === 'response' && isData(one));
    const meanwhile = ({ steps, through }: Try): Try => ({
      steps: [...steps, { ...stepAt(awaited!), action: 'delay', afterAction: through }],
      through,
    });
    const crossing = awaited ? [waves[0] ?? [], frames.filter(({ stage }) => stage === 'end')] : [];
    return [
      ...pausesOf(turn),
      ...groups.flatMap((held) => tries(held)),
      ...typing.flatMap((held) => tries(held, [next])),
      ...crossing.flatMap((held) => tries(held).map(meanwhile)),
    ];
  },

  inWords: (delivery, _, told) =>
    told ? `the user ${told} before ${delivery} had arrived` : `letting the next action overtake ${delivery}`,

  async play(stage) {
    await stage.goAhead();
    await stage.quiet();
    await stage.release();
  },

  async calmly(stage) {
    await stage.release();
    await stage.quiet();
    await stage.goAhead();
  },
};

/** Whether the page shows something for just as long as it waits for that answer. */
function showsWork({ trace }: Turn, { action, request: { endMs = Infinity } }: Point): boolean {
  const changes = eventsOf(trace, 'change').filter((change) => change.action === action);
  const gone = new Set(changes.flatMap((one) => (one.atMs >= endMs ? one.gone.map(({ text }) => text) : [])));
  return changes.some(
    ({ atMs, came }) => atMs < endMs && came.some(({ kind, text }) => kind === 'text' && gone.has(text)),
  );
}

/** What typing sends, half of it sends too. */
function pausesOf({ action, points }: Turn): Try[] {
  if (action?.by !== 'typing' || (action.typed?.length ?? 0) < 2) return [];
  const firsts = points.filter(
    (point) => isData(point) && point.kind !== 'frame' && point.at.nth === 1 && point.wave === 0,
  );
  const held = [
    firsts.find(({ kind }) => kind === 'response'),
    firsts.find(({ kind, write }) => kind === 'request' && write),
  ];
  return held.flatMap((point) => together(point ? [point] : [], { pauses: true }));
}

/** The next actions, up to the first that sends something. The test's own navigation would only drop what is held. */
function aheadOf({ later, all }: Turn): TraceEvent<'action'>[] {
  const ahead: TraceEvent<'action'>[] = [];
  for (const action of later.slice(0, FURTHEST)) {
    if (action.by === 'navigation') break;
    ahead.push(action);
    if (action.by === 'request' || all.some((point) => point.action === action.action && point.request.ofPage)) break;
  }
  return ahead;
}
