// What a fault is: where it is tried, how it is played, and what it allows a correct app.
import type { Point, Poll } from '../calm/points.js';
import type { Kind, StepOf } from '../trace/step.js';
import { eventsOf, type Trace, type TraceEvent, type Traits } from '../trace/trace.js';

/** What a fault has to work with, once its delivery is held. Each move is noted, and printed as barrier code. */
export interface Stage {
  readonly step: StepOf;
  /** What is held. */
  bytes(): Promise<Uint8Array>;
  /** How many frames wait behind it. */
  queued(): number;
  /** Waits until nothing more happens. Unless it is `brief`, that includes the page's timers and open streams. */
  quiet(how?: 'brief'): Promise<void>;
  /** Waits until the step's `overtakenBy` has been answered. */
  overtaken(): Promise<void>;
  release(): Promise<void>;
  /** Delivers one frame, holds the next, and takes at least this long. */
  advance(ms?: number): Promise<void>;
  split(offset: number): Promise<void>;
  cut(): Promise<void>;
  respond(status: number): Promise<void>;
  /** Drops the stream, and answers its reconnect with this status. */
  refuseReconnect(status: number): Promise<void>;
  tab(move: 'hide' | 'show' | 'freeze' | 'thaw' | 'offline' | 'online' | 'reload'): Promise<void>;
  backend(move: 'stop' | 'start'): Promise<void>;
  /** Lets the test's next actions come now, as far as a person could make them. */
  goAhead(): Promise<void>;
  /** Makes the last action again, if a person could. */
  actAgain(): Promise<void>;
  /** Notes the way out that the step names. The result takes it, and the rest of a tour, if a person could. The test goes no further. */
  wayOut(): Promise<() => Promise<void>>;
}

/** One action of a test's calm run, with the traffic that followed it. */
export interface Turn {
  /** Undefined for what came before the first. */
  action?: TraceEvent<'action'>;
  /** The actions after it. */
  later: TraceEvent<'action'>[];
  points: Point[];
  /** The test makes this action while a stream is in flow. A hold outlasts that stream. */
  midStream: boolean;
  /** Those of all turns. */
  all: Point[];
  polls: Poll[];
  trace: Trace;
  /** Whether the page listens for being hidden or shown. */
  minds: boolean;
  /** What the tests of the suite do. */
  suite: TraceEvent<'action'>[];
}

/** Steps that are tried together, in one turn. */
export interface Try {
  /** Each is of this fault and in this action, unless it says otherwise. */
  steps: (Pick<Point, 'kind' | 'at'> & Partial<StepOf>)[];
  /** The last action that it takes up, if that is a later one. */
  through?: number;
  /** Of a fault that is tried by itself: how soon, from 0. */
  rank?: number;
}

export interface Fault {
  /** For `--help`. */
  summary: string;
  kinds: readonly Kind[];
  traits(step: StepOf): Traits;
  /** The test waits while it lasts: a user could not act, or would race it. */
  pausesTest?: boolean;
  /** It waits for no other hold to end. */
  atOnce?: boolean;
  /** Of an action's holds, the last to begin is the first to end. */
  endsInReverse?: boolean;
  /** It changes no order, so it can share an action with plain holds of other deliveries. */
  keepsOrder?: boolean;
  needsDevTools?: boolean;
  plan(turn: Turn): Try[];
  /** Its sentence. `told` is what the user did. */
  inWords(delivery: string, step: StepOf, told?: string): string;
  play(stage: Stage): Promise<void>;
  /** Where the user does `more` than the test: the same with nothing held, as another thing that they could have meant. */
  calmly?(stage: Stage): Promise<void>;
}

/** The page's own calls for data, as opposed to documents, scripts, and what its servers say to each other. */
export function isData({ request }: Point): boolean {
  return request.ofPage && request.resource === 'data';
}

export function stepAt({ kind, at }: Point): Try['steps'][number] {
  return { kind, at };
}

/** A write that the page sends this long after an action was sent by a slow timer, such as an autosave's. */
const SLOW_MS = 1000;
const LONGEST_MS = 6000;

/** The same tries, with holds that last until the server has pushed all that it did, and the page's slow timers have written. */
export function outlasting({ points, all, trace }: Turn, tries: Try[]): Try[] {
  const lastMs = points.findLast(({ kind, request }) => kind === 'frame' && request.stream === 'lasting')?.atMs ?? 0;
  const actions = eventsOf(trace, 'action');
  const writes = all.filter((one) => one.kind === 'request' && one.write && one.wave === 0 && isData(one));
  const timerMs = Math.max(0, ...writes.map(({ atMs, action }) => atMs - (actions[action - 1]?.atMs ?? atMs)));
  const lasting = (step: Try['steps'][number]): Try['steps'][number] => {
    const point = points.find(({ at, kind }) => at === step.at && kind === step.kind);
    if (!point || !isData(point) || step.kind === 'frame') return step;
    const leftMs = Math.max(lastMs - point.atMs, timerMs > SLOW_MS && !point.write ? timerMs + 500 : 0);
    const minMs = Math.min(LONGEST_MS, Math.ceil(leftMs / 500) * 500 + 250);
    return leftMs > 100 ? { ...step, until: { ...step.until, minMs } } : step;
  };
  return tries.map((one) => ({ ...one, steps: one.steps.map(lasting) }));
}

/** One try of them all, if there are any. */
export function together(points: Point[], more: Partial<StepOf> = {}): Try[] {
  return points.length > 0 ? [{ steps: points.map((point) => ({ ...stepAt(point), ...more })) }] : [];
}

/** A `plan` that tries each point that has a rank. */
export function ranked(rankOf: (point: Point, turn: Turn) => number | undefined): Fault['plan'] {
  return (turn) =>
    turn.points.flatMap((point) => {
      const rank = point.request.resource === 'data' ? rankOf(point, turn) : undefined;
      return rank === undefined ? [] : { steps: [stepAt(point)], rank };
    });
}

type When = 'start' | 'midway' | 'end' | 'ask' | 'write' | 'answer' | 'read';

/**
 * A `plan` for a fault that hits the whole tab or server. The delivery only says when, so a few moments stand for all:
 * three in each stream, the two halves of a write, and the last read of a turn. To `ask` is a write that is answered
 * with a stream.
 */
export function atMoments(ranks: Partial<Record<When, number>>): Fault['plan'] {
  return ranked((point, { points }) => {
    const { kind, stage, write, request } = point;
    // While a server's own source is held, its work is unfinished however slow or quick the machine is.
    const hasSource = request.ofPage && points.some((one) => one.kind === 'frame' && !one.request.ofPage);
    if (kind === 'frame')
      return stage && ranks[stage] !== undefined ? ranks[stage] + (hasSource && stage !== 'end' ? 2 : 0) : undefined;
    if (write && request.ofPage)
      return kind === 'request' ? ((request.stream && ranks.ask) ?? ranks.write) : ranks.answer;
    const last = points.findLast(
      (one) => one.kind === 'response' && !one.request.stream && one.request.ofPage === request.ofPage,
    );
    return point === last ? ranks.read : undefined;
  });
}

export const HARSH = (): Traits => ({ harsh: true });
