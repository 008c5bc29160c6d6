import type { TimelineEvent, TimelineKind } from '../../../server/model/timeline.js';

/** One row of the picture: an event, or one end of a span. */
export interface Moment {
  event: TimelineEvent;
  edge: 'start' | 'end' | 'whole';
  atMs: number;
  /** How many like moments this one stands for. */
  times: number;
}

/** A row that stands for what is not drawn. */
export interface Gap {
  omitted: number;
  ms: number;
}

export type Row = Moment | Gap;

/** The spans that are drawn as bars down their lanes. */
export const BARS: readonly TimelineKind[] = ['hold', 'down', 'freeze', 'hide', 'offline', 'bad-frame'];

const ASSET =
  /\.(?:[cm]?[jt]sx?|css|map|vue|svelte|ico|png|jpe?g|gif|svg|webp|avif|woff2?|ttf|otf|wasm)(?:$|[?\s])|\s\/(?:@|node_modules\/|_next\/static\/)/i;
const LONG_PAUSE_MS = 1000;
const MAX_MOMENTS = 60;

/**
 * The few moments that tell the story of a run, in order. A race lasts milliseconds and a failing check waits for
 * seconds, so rows are spaced by order alone, and a long pause becomes a row that says how long it was.
 */
export function rowsOf(events: TimelineEvent[]): Row[] {
  const moments = momentsOf(events.filter((event) => !isAsset(event)));
  const kept = aroundFirstFailure(stretches(moments).flatMap(thin));
  const told = new Set(kept);
  const rows: Row[] = [];
  let omitted = 0;
  let lastMs = kept[0]?.atMs ?? 0;
  for (const moment of moments) {
    if (!told.has(moment)) {
      omitted += moment.times;
      continue;
    }
    const ms = moment.atMs - lastMs;
    if (omitted > 0 || ms >= LONG_PAUSE_MS) rows.push({ omitted, ms });
    rows.push(moment);
    omitted = 0;
    lastMs = moment.atMs;
  }
  return omitted > 0 ? [...rows, { omitted, ms: 0 }] : rows;
}

export function isMoment(row: Row): row is Moment {
  return 'event' in row;
}

export function isAsset({ kind, label }: TimelineEvent): boolean {
  return kind === 'request' && ASSET.test(label);
}

/** A request overtakes when it is answered, not when it is sent. */
export function overtakes({ event, edge }: Moment): boolean {
  return event.overtook !== undefined && (edge !== 'start' || event.endMs === undefined);
}

function isTraffic({ event }: Moment): boolean {
  return event.kind === 'request' || event.kind === 'frames';
}

function momentsOf(events: TimelineEvent[]): Moment[] {
  const edges = events.flatMap((event): Moment[] => {
    const { kind, atMs, endMs, forwarded } = event;
    // The hold or the fault that stopped a request has the row for its way in.
    if (forwarded === 'never') return [];
    if (kind !== 'request' && !BARS.includes(kind)) return [{ event, edge: 'whole', atMs, times: event.count ?? 1 }];
    const start: Moment[] = forwarded ? [] : [{ event, edge: 'start', atMs, times: 1 }];
    return endMs === undefined ? start : [...start, { event, edge: 'end', atMs: Math.max(atMs, endMs), times: 1 }];
  });
  const moments: Moment[] = [];
  for (const moment of edges.sort((a, b) => a.atMs - b.atMs)) {
    const last = moments.at(-1);
    if (last?.event === moment.event && isTraffic(last)) last.edge = 'whole';
    else if (!endsStream(moment, last) && !reopens(moment, last)) moments.push(moment);
  }
  return withoutRepeats(withStepsJoined(moments));
}

/** A stream's clean end says nothing that its last frame did not. */
function endsStream({ event, edge }: Moment, last: Moment | undefined): boolean {
  const isCleanEnd = event.kind === 'request' && edge === 'end' && !event.failed;
  return isCleanEnd && last?.event.kind === 'frames' && last.event.label.endsWith(` on ${event.label}`);
}

/** A router that replaces the history entry as it starts has not opened the page again. */
function reopens({ event }: Moment, last: Moment | undefined): boolean {
  return event.kind === 'navigation' && last?.event.kind === 'navigation' && last.event.label === event.label;
}

/** `step(20)` is twenty holds, each with its frame. With nothing between them, they are one row. */
function withStepsJoined(moments: Moment[]): Moment[] {
  const isStep = (moment?: Moment): moment is Moment => moment?.edge === 'end' && moment.event.endedBy === 'step';
  const joined: Moment[] = [];
  for (const moment of moments) {
    const [step, frame, held] = [joined.at(-3), joined.at(-2), joined.at(-1)];
    const alike = [step, frame].every((other) => other?.event.label === moment.event.label);
    if (isStep(moment) && isStep(step) && alike && held?.event === moment.event) {
      step.times++;
      joined.length -= 2;
    } else joined.push(moment);
  }
  return joined;
}

/** Like traffic, such as a poll or a stream of tokens, is one row until something is done to the app. */
function withoutRepeats(moments: Moment[]): Moment[] {
  const firsts = new Map<string, Moment>();
  return moments.filter((moment) => {
    const { kind, lane, label, detail, failed, overtook, direction } = moment.event;
    if (kind === 'shot' || kind === 'check') return true;
    if (kind === 'fault' || kind === 'navigation' || BARS.includes(kind)) {
      firsts.clear();
      return true;
    }
    const key = JSON.stringify([moment.edge, kind, lane, label, detail, failed, overtook, direction]);
    const first = firsts.get(key);
    if (first) first.times += moment.times;
    else firsts.set(key, moment);
    return !first;
  });
}

/** Splits the moments into stretches of plain traffic, and the single moments between them. */
function stretches(moments: Moment[]): Moment[][] {
  const all: Moment[][] = [];
  for (const moment of moments) {
    const last = all.at(-1);
    if (last && isTraffic(last[0]!) && isTraffic(moment)) last.push(moment);
    else all.push([moment]);
  }
  return all;
}

/**
 * Keeps of a long stretch what follows from the moment before it (after a cut: the abort, the reconnect and its first
 * answer), what leads to the next, and what overtook.
 */
function thin(stretch: Moment[]): Moment[] {
  if (stretch.length <= 6) return stretch;
  const notable = stretch.filter((moment) => overtakes(moment) || (moment.event.failed && moment.edge !== 'start'));
  const kept = new Set([...stretch.slice(0, 3), ...notable.slice(0, 3), ...notable.slice(-2), ...stretch.slice(-2)]);
  return stretch.filter((moment) => kept.has(moment));
}

/** A run too eventful to draw whole is drawn up to a little past its first failure, and with every failed check. */
function aroundFirstFailure(moments: Moment[]): Moment[] {
  const isFailure = ({ event }: Moment): boolean =>
    event.kind === 'bad-frame' || event.kind === 'exit' || (event.kind === 'check' && event.failed === true);
  const failure = moments.findIndex(isFailure);
  const end = Math.max(MAX_MOMENTS, failure < 0 ? moments.length : Math.min(moments.length, failure + 10));
  return moments.filter(
    (moment, index) =>
      (index >= end - MAX_MOMENTS && index < end) || (moment.event.kind === 'check' && isFailure(moment)),
  );
}
