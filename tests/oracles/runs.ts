// Observations, written as the screens that a user saw one after the other.
import { calibrate, claimOf, judge, rule } from '../../fixtures/oracles/index.js';
import type { Block, BlockKind, Observation, TabRecord, Write } from '../../fixtures/oracles/observation.js';

/** A list of `place: text`, or of `kind place: text`. A text with neither is a row of the main list. */
export type Screen = string[];
/** A screen, an act of the user's, a fault, or the moment at which the end is read. */
export type Moment = Screen | 'input' | 'route' | 'scroll' | 'end' | `fault ${string}`;

const HARSH = ['cut', 'lose', 'status', 'offline', 'restart', 'freeze', 'reload'];

export interface Extras extends Partial<Omit<Observation, 'tabs'>> {
  typed?: string[];
  /** Default: the same as the end. */
  reloaded?: Screen;
  dialogs?: TabRecord['dialogs'];
}

/** Each moment comes a second after the one before, but the first screen after an act comes at once. */
export function runOf(moments: Moment[], { typed = [], reloaded, dialogs = [], ...rest }: Extras = {}): Observation {
  const ids = new Map<string, number>();
  const blocksOf = (screen: Screen): Block[] => {
    const rows = new Map<string, number>();
    return screen.map((line) => {
      const [, kind = 'text', place = 'main>li', text] = /^(?:(?:(\w+) )?(\S+): )?(.*)$/.exec(line)!;
      const name = `${kind} ${place} ${rows.set(place, (rows.get(place) ?? 0) + 1).get(place)}`;
      const id = ids.get(name) ?? ids.set(name, ids.size + 1).get(name)!;
      return { id, place, kind: kind as BlockKind, text: text!, box: { x: 0, y: id * 20, width: 100, height: 20 } };
    });
  };
  const tab: TabRecord = { paints: [], acts: [], typed, dialogs };
  const run: Observation = { faults: [], tabs: [tab], writes: [], errors: [], endMs: 0 };
  let [atMs, shown] = [0, [] as Block[]];
  for (const [index, moment] of [...moments, ...(moments.includes('end') ? [] : ['end' as const])].entries()) {
    atMs += Array.isArray(moment) && /^(input|route|scroll)$/.test(String(moments[index - 1])) ? 10 : 1000;
    if (Array.isArray(moment)) {
      const now = blocksOf(moment);
      const set = now.filter(({ id, text }) => !shown.some((old) => old.id === id && old.text === text));
      tab.paints.push({ atMs, set, gone: shown.filter(({ id }) => !now.some((block) => block.id === id)) });
      shown = now;
    } else if (moment === 'end') {
      [tab.end, run.endMs] = [shown, atMs];
    } else if (moment.startsWith('fault ')) {
      const action = moment.slice(6);
      run.faults.push({ action, harsh: HARSH.includes(action), fromMs: atMs, toMs: atMs + 500 });
    } else {
      tab.acts.push({ kind: moment as 'input', atMs });
    }
  }
  tab.reloaded = reloaded ? blocksOf(reloaded) : tab.end;
  return { ...run, ...rest };
}

export function write(atMs: number, more: Partial<Write> = {}): Write {
  return { name: 'POST /orders', atMs, content: 'soup', failed: false, harmless: false, ...more };
}

/** Calibrates on three baselines, or on one three times. */
export function judgeBy(...baselines: Observation[]) {
  const stored = <T>(value: T): T => JSON.parse(JSON.stringify(value));
  const calibration = stored(calibrate(baselines.length > 1 ? baselines : [0, 1, 2].map(() => baselines[0]!)));
  return {
    calibration,
    failures: (run: Observation) => judge(run, calibration),
    symptoms: (run: Observation) =>
      judge(run, calibration).map(({ oracle, subject }) => `${oracle} ${subject.symptom}`),
    /** Finds a failure in `run`, and returns what its claim makes of other runs. */
    claim: (run: Observation, oracle?: string) => {
      const failure = judge(run, calibration).find((it) => (oracle ?? it.oracle) === it.oracle)!;
      const claim = stored(claimOf(failure, calibration));
      return Object.assign((other: Observation) => rule(claim, other).kind, { claim });
    },
  };
}

export const Q = 'Why are there tides?';
export const PART = 'Because the Moon pulls';
export const A = 'Because the Moon pulls on the sea.';
export const [READY, WORKING] = ['status header: Ready', 'status header: Replying'];

/** A question is asked, and half of its answer has come. */
export const ASKED: Moment[] = [['h1: Chat', READY], 'input', ['h1: Chat', WORKING, Q], ['h1: Chat', WORKING, Q, PART]];
export const ANSWERED = ['h1: Chat', READY, Q, A];

/** A run that goes on from `ASKED`. */
export function chat(moments: Moment[], extras: Extras = {}): Observation {
  return runOf([...ASKED, ...moments], { typed: [Q], reloaded: ANSWERED, ...extras });
}

export function failed(message: string, atMs = 60_000): Extras {
  return { failure: { assertion: true, message, location: 'chat.spec.ts:9', atMs } };
}
