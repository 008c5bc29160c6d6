// The runs in which a change that has withstood a schedule meets the schedule's neighbours.
import { isDeepStrictEqual } from 'node:util';
import { stepsInWords, type Step } from '../../core/faults/index.js';
import { habitsOf } from '../../core/plan/habits.js';
import { otherWaysOf, type Way } from '../../core/plan/other-ways.js';
import { HABITS } from '../../core/trace/step.js';
import { eventsOf, type Trace } from '../../core/trace/trace.js';
import type { Trial } from '../../fixtures/play/trial.js';
import type { Seen } from '../playwright/pool.js';
import { plural } from '../report/wording.js';
import { passed } from '../search/experiment.js';

export interface Neighbourhood {
  steps: Step[];
  /** The same fault at each like delivery. */
  like: Step[][];
  /** A run in which the revision before failed. */
  played: Trace;
  /** After's calm runs, if the schedule has a claim to judge other ways by. */
  calm?: Trace[];
}

export interface Result {
  /** The run that stands in the place of the schedule's own. */
  failed?: Seen;
  note: string;
}

export async function tryNeighbours(
  { steps, like, played, calm }: Neighbourhood,
  run: (steps: Step[], more: Partial<Trial>) => Promise<Seen>,
): Promise<Result> {
  let tried = 0;
  let wasPrevented = false;
  const round = async (ways: Way[], more: Partial<Trial> = {}, mayBreak = false): Promise<Result | undefined> => {
    const play = ({ steps: own, exact }: Way, recorded?: true): Promise<Seen> =>
      run(own, { ...more, long: true, exact, recorded });
    for (const [index, seen] of (await Promise.all(ways.map((way) => play(way)))).entries()) {
      const [way, trace = []] = [ways[index]!, seen.notes?.trace];
      if (way.steps === steps) wasPrevented = eventsOf(trace, 'fault').some(({ prevented }) => prevented);
      if (seen.record.outcome === 'check-failed') {
        const shown = await play(way, true);
        const failed = shown.record.outcome === 'check-failed' ? shown : seen;
        return { failed, note: `It withstood the schedule, but not its neighbour: ${inWords(way, trace)}.` };
      }
      if (passed(seen)) tried++;
      // A delivery that only some runs have is no neighbour. Of any other, nothing is known.
      else if (!mayBreak && !seen.notes?.missed.length)
        return { failed: seen, note: `A neighbour of the schedule could not be judged: ${inWords(way, trace)}.` };
    }
    return undefined;
  };

  const isOwn = ([step]: Step[]): boolean => isDeepStrictEqual(step!.at, { nth: 1, ...steps[0]!.at });
  const near = [...like.filter((one) => !isOwn(one)), ...(calm ? habitsOf(steps, calm[0]!) : [])];
  return (
    (await round([{ steps }], { awaitsPush: wasOvertakenByPush(steps, played) })) ??
    (await round(near.map((one) => ({ steps: one })))) ??
    // The test may not bear another fault, which says nothing of this race.
    (await round(calm ? otherWaysOf(steps, calm, wasPrevented) : [], {}, true)) ?? {
      note: `It also withstood ${plural(tried, 'neighbour')} of the schedule: the same fault at each like delivery, other habits of the user, and other ways to the same symptom, held for longer than the page's own timers.`,
    }
  );
}

function wasOvertakenByPush([step]: Step[], played: Trace): boolean {
  const [fault] = eventsOf(played, 'fault');
  const isMeanwhile = (atMs: number): boolean => fault!.atMs < atMs && atMs < fault!.releasedMs;
  return (
    step!.kind !== 'frame' &&
    eventsOf(played, 'frames').some(({ at, atMs }) => at.from !== 'client' && isMeanwhile(atMs))
  );
}

function inWords({ steps }: Way, trace: Trace): string {
  const { habit } = steps[0]!;
  return `${stepsInWords(steps, trace)}${habit ? `, where the user ${HABITS[habit]}` : ''}, for longer than the page's own timers`;
}
