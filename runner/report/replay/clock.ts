import { diffArrays } from 'diff';
import type { TimelineEvent } from '../../../server/model/timeline.js';
import type { Side } from '../../../server/process/config.js';
import type { TimelineFile } from '../../results.js';
import { captionOf } from '../timeline/captions.js';
import { BARS } from '../timeline/moments.js';
import { brief } from '../wording.js';

/** Something that the spec did, such as a barrier action or a check. */
export interface Step {
  atMs: number;
  /** The same in every run of the spec. */
  key: string;
  caption: string;
  /** It does something to the app, as a shot or a check does not. */
  acts: boolean;
}

/** One step's time in each run, and on the clock that they share. */
export type Anchor = Record<Side | 'shared', number>;

/** What the app did, which differs between the sides. */
const NO_STEPS: readonly string[] = ['request', 'frames', 'bad-frame', 'page-error', 'exit'];

export function stepsOf(events: TimelineEvent[]): Step[] {
  const steps = events.flatMap((event) => {
    const { kind, label, atMs, endMs } = event;
    if (NO_STEPS.includes(kind)) return [];
    const step = (edge: 'start' | 'end', at: number): Step => {
      const { verb, subject = '' } = captionOf({ event, edge, atMs: at, times: 1 });
      const key = `${kind} ${edge} ${label.replace(/[\w-]*\d[\w-]*/g, '*')}`;
      const caption = subject ? `${verb}: ${brief(subject)}` : verb!;
      return { atMs: at, key, caption, acts: kind !== 'shot' && kind !== 'check' };
    };
    return endMs === undefined || !BARS.includes(kind)
      ? step('start', atMs)
      : [step('start', atMs), step('end', endMs)];
  });
  return steps.sort((a, b) => a.atMs - b.atMs);
}

/** Puts two runs on one clock: at each step that both have, the side that got there first has waited for the other. `known` are such steps. */
export function anchorsOf(before: TimelineFile, after: TimelineFile, known?: [number, number][]): Anchor[] {
  const [left, right] = known ? [[], []] : [stepsOf(before.events), stepsOf(after.events)];
  const anchors: Anchor[] = [{ shared: 0, before: 0, after: 0 }];
  const add = (beforeMs: number, afterMs: number): void => {
    const last = anchors.at(-1)!;
    const next = { before: Math.max(beforeMs, last.before), after: Math.max(afterMs, last.after) };
    anchors.push({ ...next, shared: last.shared + Math.max(next.before - last.before, next.after - last.after) });
  };
  for (const pair of known ?? []) add(...pair);
  for (const { added, removed, count } of diffArrays(left, right, { comparator: (a, b) => a.key === b.key })) {
    const [ofBefore, ofAfter] = [left.splice(0, added ? 0 : count), right.splice(0, removed ? 0 : count)];
    if (!added && !removed) ofBefore.forEach((step, index) => add(step.atMs, ofAfter[index]!.atMs));
  }
  add(before.durationMs, after.durationMs);
  return anchors;
}

// These two also run in the report, from their source text: they can use nothing outside their own bodies.

/** The time in one side's run. A side that waits stays just short of its next step. */
export function timeOn(anchors: Anchor[], side: Side, sharedMs: number): number {
  const index = Math.max(
    0,
    anchors.findLastIndex(({ shared }) => shared <= sharedMs + 0.001),
  );
  const [from, to] = [anchors[index]!, anchors[index + 1]];
  const limit = to ? to[side] - 0.01 : from[side];
  return Math.max(from[side], Math.min(from[side] + sharedMs - from.shared + 0.001, limit));
}

export function sharedTime(anchors: Anchor[], side: Side, atMs: number): number {
  const from = anchors.findLast((anchor) => anchor[side] <= atMs) ?? anchors[0]!;
  return from.shared + atMs - from[side];
}
