// The order of a run's answers and of its test's calls, and how that of a failing run differs.
import type { Place } from '../trace/step.js';
import { eventsOf, type Trace } from '../trace/trace.js';
import { lineOf, type Written } from './written.js';

/** It can be read from a run here, and from Playwright's trace of a run elsewhere. */
export interface Order {
  /** In the order in which they were sent. One that never came has no end. */
  answers: { at: Place; sentMs: number; endMs?: number }[];
  calls: { line: string; atMs: number }[];
  /** When the test failed or ended. */
  endMs: number;
}

/** An answer that came after something in the failing run which it came before in the passing one, or the reverse. */
export interface Moved {
  /** Its place among the answers of the passing run. */
  index: number;
  late: boolean;
  /** How long it took in the failing run, and how much longer that is. */
  tookMs: number;
  extraMs: number;
}

export function orderOf(trace: Trace, { steps }: Written): Order {
  return {
    answers: eventsOf(trace, 'request').flatMap(({ at, atMs, endMs, aborted, ofPage }) =>
      ofPage ? { at, sentMs: atMs, endMs: aborted ? undefined : endMs } : [],
    ),
    calls: steps.map(({ location, atMs }) => ({ line: lineOf(location), atMs })),
    endMs: Math.max(0, ...steps.map(({ atMs, endMs = atMs }) => endMs)),
  };
}

/** Those whose time differs most come first. `name` takes the ids out of an address. */
export function movedIn(failing: Order, passing: Order, name: (at: Place) => Place): Moved[] {
  const [bad, good] = [failing, passing].map(({ answers, calls, endMs: lastMs }) => {
    const counts = new Map<string, number>();
    const keyOf = (what: string): string => `${what} ${counts.set(what, (counts.get(what) ?? 0) + 1).get(what)}`;
    const own = answers.map(({ at, sentMs, endMs = Infinity }) => ({
      key: keyOf(`${at.method} ${name(at).url}`),
      atMs: endMs,
      tookMs: Math.min(endMs, Math.max(sentMs, lastMs)) - sentMs,
    }));
    const others = [...calls.map(({ line, atMs }) => ({ key: keyOf(line), atMs })), { key: 'end', atMs: lastMs }];
    return { own, times: new Map([...own, ...others].map(({ key, atMs }) => [key, atMs])) };
  });
  const moved = good!.own.flatMap(({ key, atMs, tookMs: usualMs }, index) => {
    const twin = bad!.own.find((one) => one.key === key);
    if (!twin) return [];
    const shifts = [...good!.times].map(
      ([other, otherMs]) =>
        bad!.times.has(other) && Number(twin.atMs > bad!.times.get(other)!) - Number(atMs > otherMs),
    );
    const { tookMs } = twin;
    return [1, -1].flatMap((way) =>
      shifts.includes(way) ? { index, late: way > 0, tookMs, extraMs: tookMs - usualMs } : [],
    );
  });
  const weightOf = ({ late, extraMs }: Moved): number => (late ? extraMs : -extraMs);
  return moved.sort((a, b) => weightOf(b) - weightOf(a));
}
