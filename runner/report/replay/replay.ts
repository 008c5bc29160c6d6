import type { Box } from '../../../core/trace/trace.js';
import type { Check, Seen } from '../../../fixtures/record.js';
import type { Side } from '../../../server/process/config.js';
import type { RunResult, TimelineFile } from '../../results.js';
import type { ReportFiles } from '../files.js';
import { firstFailure, SIDES } from '../specs.js';
import { spansOf, type Span } from '../sentences.js';
import { anchorsOf, sharedTime, stepsOf, timeOn, type Anchor, type Step } from './clock.js';

/** How long a change to the page may take to reach the recording. */
const LAG_MS = 150;
/** A wrong state that is shorter than this may be missing from the recording. */
const BRIEF_MS = 200;

/** What a tab showed from a time on: an image as a data URL, or none where that is not known or may not be shown. */
export interface Screen {
  atMs: number;
  src?: string;
  /** The name of the shot that stands in for a recording. */
  shot?: string;
}

export interface Track {
  timeline: TimelineFile;
  steps: Step[];
  spans: Span[];
  screens: Screen[];
}

/** Where a run first went wrong. Its times are on the shared clock. */
export interface Wrong {
  side: Side;
  check: Check;
  /** The moment to picture. */
  atMs: number;
  fromMs: number;
  toMs: number;
  /** The element, on each side. */
  boxes: Partial<Record<Side, Box>>;
  /** The other run was searched for the element, so with no box it does not have it. */
  isMatched: boolean;
}

/** Two runs of one spec on one clock, with what each had on screen. */
export class Replay {
  readonly tracks: Record<Side, Track>;
  readonly anchors: Anchor[];
  readonly wrong?: Wrong;

  /** It is about `about`, a failed check of one of the runs, or else the first to fail. */
  constructor(files: ReportFiles, runs: Record<Side, RunResult>, about?: Check) {
    const check = about ?? firstFailure(runs.before) ?? firstFailure(runs.after);
    const side = SIDES.find((each) => check && runs[each].checks.includes(check));
    const tab = check?.badFrame?.tab ?? check?.seen?.tab ?? 0;
    this.tracks = { before: trackOf(files, runs.before, tab), after: trackOf(files, runs.after, tab) };
    const other = side === 'before' ? 'after' : 'before';
    const twin = runs[other].checks.find(({ name }) => name === check?.name)?.seen;
    const { atMs, durationMs = 0, box }: Seen = check?.badFrame ?? check?.seen ?? { atMs: check?.atMs ?? 0 };
    const pictured = atMs + Math.min(durationMs / 2, BRIEF_MS);
    const known = twin?.steps?.concat([[pictured, twin.atMs]]);
    this.anchors = anchorsOf(this.tracks.before.timeline, this.tracks.after.timeline, known);
    if (!side || !check) return;

    const shared = (ms: number): number => sharedTime(this.anchors, side, ms);
    const boxes = { [side]: box, [other]: durationMs > 0 && !known ? undefined : twin?.box };
    this.wrong = {
      isMatched: known !== undefined,
      side,
      check,
      atMs: shared(pictured),
      fromMs: shared(atMs),
      toMs: shared(atMs + durationMs),
      boxes,
    };

    const track = this.tracks[side];
    const own = check.badFrame?.path && files.image(check.badFrame.path)?.dataUrl;
    if (own) show(track, atMs, Math.max(pictured, atMs + Math.min(durationMs, LAG_MS) - 1), own);
    else if (durationMs > 0 && durationMs < BRIEF_MS) showBrief(track, atMs, durationMs);
    else catchUp(track, pictured, durationMs > 0 ? atMs + durationMs : Infinity);
    // A matched moment is one of rest, and the next action follows at once.
    const otherMs = this.timeOn(other, this.wrong.atMs);
    const isLast = !this.tracks[other].timeline.events.some((event) => event.atMs > otherMs);
    catchUp(this.tracks[other], otherMs, known && !isLast ? otherMs + 30 : Infinity);
  }

  timeOn(side: Side, sharedMs: number): number {
    return timeOn(this.anchors, side, sharedMs);
  }

  /** The shared times of something that each side has, in order. */
  times(pick: (track: Track) => { atMs: number }[]): number[] {
    const all = SIDES.flatMap((side) =>
      pick(this.tracks[side]).map(({ atMs }) => sharedTime(this.anchors, side, atMs)),
    );
    return [...new Set(all)].sort((a, b) => a - b);
  }

  screenAt(side: Side, sharedMs: number): Screen | undefined {
    const now = this.timeOn(side, sharedMs);
    return this.tracks[side].screens.findLast(({ atMs }) => atMs <= now);
  }

  /** The last thing that the spec did to the app, on the side that went wrong. */
  stepAt(sharedMs: number): string {
    const side = this.wrong?.side ?? 'before';
    const now = this.timeOn(side, sharedMs);
    return this.tracks[side].steps.findLast(({ atMs, acts }) => acts && atMs <= now)?.caption ?? '';
  }

  /** What the spec was holding back on one side, in words. */
  heldAt(side: Side, sharedMs: number): string[] {
    const now = this.timeOn(side, sharedMs);
    const open = this.tracks[side].spans.filter(({ fromMs, toMs = Infinity }) => fromMs <= now && now < toMs);
    return [...new Set(open.map(({ text }) => text))];
  }

  /** At most `count` shared times from `fromMs` to `toMs` that tell the most: the wrong moment, steps, then screens. */
  highlights(count: number, fromMs = 0, toMs = Infinity): number[] {
    const within = (times: number[]): number[] => times.filter((ms) => ms >= fromMs && ms <= toMs);
    const acts = within(this.times(({ steps }) => steps.filter(({ acts }) => acts)));
    const screens = within(this.times((track) => track.screens));
    const first = [...(this.wrong ? [this.wrong.atMs] : []), ...screens.slice(-1)].slice(0, count);
    const chosen = [...first, ...spread(acts, Math.ceil((count - first.length) / 2))];
    return [...new Set([...chosen, ...spread(screens, count - chosen.length)])].sort((a, b) => a - b);
  }
}

/** The run of a side that has pictures. */
export function picturedRun(runs: RunResult[]): RunResult | undefined {
  return runs.find((run) => run.recording) ?? runs.find((run) => firstFailure(run)?.badFrame?.path) ?? runs[0];
}

function trackOf(files: ReportFiles, run: RunResult, tab: number): Track {
  const timeline = (run.timeline && files.timeline(run.timeline)) || { schema: 1, durationMs: 0, events: [] };
  const recorded = run.recording ? files.screens(run.recording, tab) : [];
  // With no recording, the shots are all that is known of the screen.
  const shots = timeline.events.flatMap(({ kind, label, atMs }) => {
    const shot = recorded.length === 0 && kind === 'shot' && run.shots.find(({ name }) => label.endsWith(name));
    return shot && !shot.partial ? [{ atMs, src: files.image(shot.path)?.dataUrl, shot: shot.name }] : [];
  });
  const { events } = timeline;
  return { timeline, steps: stepsOf(events), spans: spansOf(events), screens: [...recorded, ...shots] };
}

/** Makes `src` the screen from one time until another. */
function show(track: Track, fromMs: number, toMs: number, src: string | undefined, shot?: string): void {
  const others = track.screens.filter(({ atMs }) => atMs < fromMs || atMs > toMs);
  const last = track.screens.findLast(({ atMs }) => atMs >= fromMs && atMs <= toMs);
  const resumed = last && last.src !== src ? [{ ...last, atMs: toMs + 0.1 }] : [];
  track.screens = [...others, { atMs: fromMs, src, shot }, ...resumed].sort((a, b) => a.atMs - b.atMs);
}

/** No picture, rather than a healthy one from just before the flash or just after it. */
function showBrief(track: Track, fromMs: number, durationMs: number): void {
  const during = track.screens.filter(({ atMs, shot }) => !shot && atMs > fromMs && atMs < fromMs + durationMs);
  show(track, fromMs, fromMs + durationMs, during.at(-1)?.src);
}

/**
 * Shows at `atMs` what was still on its way to the recording then, but nothing that the next action caused.
 * With no recording, it shows the nearest shot.
 */
function catchUp(track: Track, atMs: number, notAfterMs: number): void {
  const [nearest] = track.screens.toSorted((a, b) => Math.abs(a.atMs - atMs) - Math.abs(b.atMs - atMs));
  if (nearest?.shot) return show(track, atMs, atMs, nearest.src, nearest.shot);
  const next = track.steps.find((step) => step.acts && step.atMs > atMs)?.atMs ?? Infinity;
  const untilMs = Math.min(atMs + LAG_MS, next + 10, notAfterMs);
  const late = track.screens.findLast((screen) => screen.atMs > atMs && screen.atMs <= untilMs);
  if (late) show(track, atMs, untilMs, late.src);
}

/** Up to `count` items at even distances, the last among them. */
function spread<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return Array.from(
    { length: Math.max(0, count) },
    (_, index) => items[Math.ceil(((index + 1) * items.length) / count) - 1]!,
  );
}
