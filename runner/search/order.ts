// The order in which a search tries what its first pass has left.
import { isHarsh } from '../../core/faults/index.js';
import type { Batch } from '../../core/plan/tries.js';
import { streamOf } from '../../core/trace/step.js';
import { digest } from '../../server/system/paths.js';

/** A batch that gets a run of its own. `depth` is how many faults it has one after the other. */
export interface Single<Test> {
  test: Test;
  batch: Batch;
  depth: number;
}

/** A mild step has been tried already, among others. */
const TRIED_RANK = 7;

/** The likeliest first. Each try puts others like it further back, so that tests and faults take turns. */
export function inOrder<Test>(singles: Single<Test>[], seed: number): Single<Test>[] {
  const tried = new Map<unknown, number>();
  const turnOf = (key: unknown): number => tried.set(key, (tried.get(key) ?? -1) + 1).get(key)!;
  const rankOf = ({ batch: { rank, steps }, depth }: Single<Test>): number =>
    rank ?? (depth > 1 || isHarsh(steps[0]!.action) ? 0 : TRIED_RANK);
  const byChance = (single: Single<Test>): string => digest([seed, single.batch.sort]);
  const ranked = singles
    .toSorted((a, b) => rankOf(a) - rankOf(b) || (a.depth > 1 ? byChance(a).localeCompare(byChance(b)) : 0))
    .map((single) => {
      // Of a pair, it is the second step that is new.
      const alike = single.batch.steps
        .slice(single.depth > 1 ? -1 : 0)
        .map(({ action, kind, at }) => [action, kind, streamOf(at), at.event, at.json]);
      return {
        single,
        rank: rankOf(single) + 0.75 * turnOf(JSON.stringify([alike, single.batch.asked])) + 0.02 * turnOf(single.test),
      };
    });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ single }) => single);
}
