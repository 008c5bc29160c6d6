// A schedule is one way into a race. A change can dodge that one way and keep the bug.
import { namerOf, pointsOf, pollsIn, type Point } from '../calm/points.js';
import type { Step } from '../faults/index.js';
import { streamOf, type Place } from '../trace/step.js';
import { eventsOf, type Trace } from '../trace/trace.js';

/**
 * The schedule with its first step at each like delivery of that step's action, as the revision of `calm` has them.
 * Those at the step's address are like it, and those at a new one. If none is at its address, all are. `played` is a run
 * of the other revision, in which it happened.
 */
export function neighboursOf(steps: Step[], played: Trace, calm: Trace[]): { steps: Step[][]; renamed: boolean } {
  const fault = eventsOf(played, 'fault')[0];
  const step = steps[fault?.step ?? 0]!;
  const action = step.afterAction ?? step.beforeAction ?? actionOf(step, played) ?? fault?.action;
  const name = namerOf(calm);
  const polls = pollsIn(calm[0]!, name);
  const others = steps.filter((other) => other !== step);
  if (step.beforeAction !== undefined) {
    const moved = polls.filter(({ at }) => streamOf(at) !== streamOf(step.at));
    return { steps: moved.map(({ at }) => [{ ...step, at }, ...others]), renamed: moved.length === polls.length };
  }

  const all = pointsOf(calm[0]!, name, polls).filter(({ request }) => request.ofPage || step.at.service !== undefined);
  const isScript = /\.m?[jt]sx?$/.test(step.at.url);
  const isSame = ({ at }: Point): boolean => covers(name(step.at), at);
  const isNamedAlike = ({ at }: Point): boolean =>
    (['event', 'json'] as const).every(
      (key) => step.at[key] === undefined || JSON.stringify(step.at[key]) === JSON.stringify(at[key]),
    );
  const ofKind = all.filter(({ kind, request }) => kind === step.kind && (request.resource === 'script') === isScript);
  const own = ofKind.filter((point) => point.action === action);
  const renamed = !own.some((point) => isSame(point) && isNamedAlike(point));
  const earlier = new Set(eventsOf(played, 'request').map(({ at }) => streamOf(name(at))));
  const isLike = (point: Point): boolean =>
    point.at.from === step.at.from &&
    (renamed || (isSame(point) && isNamedAlike(point)) || (!isScript && !earlier.has(streamOf(point.at))));
  // It may also have moved to another action.
  const like = [...own.filter(isLike), ...(renamed ? ofKind.filter(isSame) : [])];
  return { steps: like.map(({ at, action: afterAction }) => [{ ...step, at, afterAction }, ...others]), renamed };
}

/** A schedule that was written by hand may leave out the method, and have wildcards. */
function covers({ service = 'app', method, url }: Place, at: Place): boolean {
  const parts = url.split(/(\*+)/).map((part) => ({ '*': '[^/]*', '**': '.*' })[part] ?? part.replace(/\W/g, '\\$&'));
  const isAt = new RegExp(`^${parts.join('')}$`).test(at.url);
  return isAt && service === (at.service ?? 'app') && (method ?? at.method) === at.method;
}

/** The action that sent the request of a step which names none. */
function actionOf({ at }: Step, played: Trace): number | undefined {
  const fromMs = eventsOf(played, 'fault')[0]?.atMs ?? 0;
  const name = namerOf([played]);
  const request = eventsOf(played, 'request').findLast((one) => one.atMs <= fromMs && covers(name(at), name(one.at)));
  return request?.stream === 'lasting' ? undefined : request?.action;
}
