import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../server/system/paths.js';
import { drawProofs, type Subject } from '../report/proof/index.js';
import { picturedRun } from '../report/replay/replay.js';
import { specsOf } from '../report/specs.js';
import { SIDE_NAMES } from '../report/wording.js';
import type { Results, Scenario } from '../results.js';
import { slug } from './paths.js';

/** Gives each proven spec its `proof.png` and its films. */
export async function addProofs(dir: string, results: Results, signal: AbortSignal): Promise<void> {
  const due = specsOf(results.scenarios).flatMap(({ title, file, scenarios: all }) => {
    const scenarios = all.filter(({ verdict }) => verdict === 'proven').sort((a, b) => widthOf(b) - widthOf(a));
    // A spec whose widths ran in different shards has a picture from each, and gets one of them all.
    const drawn = new Set(scenarios.map(({ proof }) => proof));
    if (scenarios.length === 0 || (drawn.size === 1 && !drawn.has(undefined))) return [];
    if (!scenarios.some(isDrawable)) return [];
    const id = digest([file, title, scenarios.map(({ project }) => project)]).slice(0, 6);
    return [
      { scenarios, subject: subjectOf(`proofs/${[slug(title), id].filter(Boolean).join('-')}`, title, scenarios) },
    ];
  });
  const proofs = await drawProofs(
    dir,
    due.map(({ subject }) => subject),
    signal,
  );
  for (const [index, proof] of proofs.entries()) {
    if (!proof) continue;
    for (const [pair, scenario] of due[index]!.scenarios.entries()) {
      for (const old of [scenario.proof, scenario.film]) if (old) rmSync(join(dir, old), { force: true });
      scenario.proof = proof.image;
      scenario.film = proof.films.find((film) => film.pair === pair)?.path;
    }
  }
}

/** Results of the first release have no notes, and do not say which of their shots show a whole screen. */
function isDrawable({ notes }: Scenario): boolean {
  return notes !== undefined;
}

function widthOf({ viewport }: Scenario): number {
  return viewport?.width ?? Infinity;
}

function subjectOf(folder: string, title: string, scenarios: Scenario[]): Subject {
  const { before, after } = scenarios[0]!;
  return {
    folder,
    title,
    sides: {
      before: { name: SIDE_NAMES.before, revision: before.revision },
      after: { name: SIDE_NAMES.after, revision: after.revision },
    },
    pairs: scenarios.map((one) => ({
      viewport: one.viewport,
      before: picturedRun(one.before.runs)!,
      after: picturedRun(one.after.runs)!,
    })),
  };
}
