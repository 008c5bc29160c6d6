import { judge, type Failure, type OracleName } from '../../fixtures/oracles/index.js';
import type { Step } from '../../fixtures/schedule/schedule.js';
import type { Notes } from '../../fixtures/schedule/trial.js';
import { pageErrorCheck, streamOf } from '../../fixtures/schedule/wording.js';
import { firstFailure } from '../report/specs.js';
import type { Journey } from './journey.js';
import type { Seen } from './runs.js';

/** What went wrong for the user: a failed check, an uncaught error that the plain journey lacks, or what oracles saw. */
export interface Symptom {
  check: string;
  pageError?: string;
  /** The most telling first. */
  failures?: Failure[];
}

export type Reading =
  | { kind: 'passed' }
  | ({ kind: 'failed' } & Symptom)
  /** A wait ran out during a hold, which is the hold's own doing, or the journey spoilt the run. */
  | { kind: 'discarded' }
  /** It failed in a way that says nothing of the app, so the journey takes something for granted. */
  | { kind: 'assumption'; reason: string }
  /** A fault did not happen, so the run says nothing. */
  | { kind: 'unreached'; reason: string };

/** The oracles that hold a run to what its test meant to do. */
export const COMPARING: OracleName[] = ['assertion', 'ending', 'writes'];

/** What a run of a journey under these steps shows. */
export function classify({ result, notes }: Seen, steps: Step[], journey: Journey): Reading {
  const reason = result.reason ?? 'The scheduled delivery never came.';
  if (!notes || notes.refused || result.outcome === 'skipped') return { kind: 'unreached', reason };
  if (notes.ranOut) return { kind: 'discarded' };
  if (notes.staged < steps.length) return { kind: 'unreached', reason };
  if (result.outcome === 'check-failed') return { kind: 'failed', check: firstFailure(result)!.name };

  const { observation } = notes;
  if (observation && journey.calibration) {
    if (journey.fleeting?.includes(observation.failure?.location ?? '')) {
      return { kind: 'assumption', reason: `It waits for a passing state, which a slow user misses too.\n${reason}` };
    }
    const strayed = wentAnotherWay(notes, steps, journey);
    const failures = judge(observation, journey.calibration).filter(
      ({ oracle }) => !strayed || !COMPARING.includes(oracle),
    );
    if (failures.length > 0) return { kind: 'failed', check: failures[0]!.sentence, failures };
    if (strayed) return { kind: result.outcome === 'passed' ? 'passed' : 'discarded' };
    // The app has told its user, which a plain test does not expect.
    if (observation.failure && observation.faults.some(({ harsh }) => harsh)) return { kind: 'passed' };
  } else if (!journey.calibration) {
    const pageError = notes.pageErrors.find((error) => !journey.usualErrors.has(error));
    if (pageError !== undefined) return { kind: 'failed', check: pageErrorCheck(pageError), pageError };
  }
  return result.outcome === 'passed' ? { kind: 'passed' } : { kind: 'assumption', reason };
}

/**
 * An action that comes early may mean something else: an app may ignore it, or take a second "Next" for the first.
 * Then it asks for less than in the baselines, and the rest of the test is no measure of the app.
 */
function wentAnotherWay(run: Notes, steps: Step[], { baselines, namer }: Journey): boolean {
  const overtaking = run.observation!.faults.find(({ action }) => action === 'overtake');
  if (!overtaking) return false;
  const held = steps.map(({ at }) => streamOf(at));
  const lastPhase = run.actions.filter(({ atMs }) => atMs <= overtaking.toMs).length;
  const requestsIn = ({ deliveries }: Notes, most = Infinity): { stream: string; content?: string }[] =>
    deliveries
      .filter(({ kind, ofPage, at, phase }) => ofPage && phase <= most && (kind === 'request' || at.from === 'client'))
      .map(({ at, content }) => ({
        stream: streamOf(namer.name(at)),
        content,
        write: at.method !== 'GET' || at.from === 'client',
      }))
      .filter(({ stream, write }) => write || held.includes(stream));
  const tally = (requests: ReturnType<typeof requestsIn>, name: string): [number, number] => {
    const contents = requests.filter(({ stream }) => stream === name).map(({ content }) => content);
    return [contents.length, new Set(contents).size];
  };
  const [now, usual] = [requestsIn(run), baselines.map((baseline) => requestsIn(baseline, lastPhase))];
  return usual[0]!.some(({ stream }) =>
    tally(now, stream).some((count, index) => usual.every((requests) => count < tally(requests, stream)[index]!)),
  );
}
