import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export interface Target {
  name: string;
  cwd: string;
  /** The arguments that pick the config and the project, for the search and for the proof. */
  project: string[];
  /** The search's other arguments. */
  search: string[];
  /** The variables that make the bug the revision to explore. */
  buggy?: Record<string, string>;
  /** The variables that make it the before side of a proof. A correct app has neither. */
  before?: Record<string, string>;
}

export const { libraries } = (await import(pathToFileURL(resolve('examples/libraries.js')).href)) as {
  libraries: Record<string, { before: string; after: string }>;
};

// Each has the journey through the feature that it is in, and the faults that its symptom would make a user suspect.
const DEFECTS: [name: string, journey: string, faults: string, depth?: number][] = [
  ['handoff-reconcile', 'follow a research turn', 'delay'],
  ['handoff-inflight', 'follow a research turn', 'delay'],
  ['handoff-optimistic', 'follow a research turn', 'delay'],
  ['resync-dead-cursor', 'ask two questions in a row', 'restart'],
  ['resume-stale-gate', 'book a table in a long chat', 'freeze'],
  ['resume-count-guard', 'book a table in a long chat', 'freeze'],
  ['resume-lost-send', 'book a table in a long chat', 'freeze'],
  ['resume-blind-refresh', 'book a table in a long chat', 'freeze'],
  ['resume-empty-checkpoint', 'book a table in a long chat', 'freeze'],
  ['resume-duplicate-id', 'book a table in a long chat', 'freeze'],
  ['resume-no-local-stop', 'book a table in a long chat', 'freeze'],
  ['resume-double-retry', 'book a table in a long chat', 'freeze'],
  ['resume-silent-history', 'book a table in a long chat', 'cut,lose', 2],
  ['resume-silent-probe', 'reload during a long reply', 'lose'],
  ['resume-late-snapshot', 'reload during a long reply', 'delay'],
  ['resume-wrong-chat', 'look at another chat during a long reply', 'delay'],
  ['reset-ghost-end', 'reset a turn and ask something else', 'delay'],
  ['reset-mixed-output', 'reset a turn and ask something else', 'delay'],
  ['remove-orphan', 'remove an agent that a colleague still uses', 'delay'],
  ['remove-stale-copy', 'remove an agent that a colleague still uses', 'delay'],
];

const LIBRARIES: [name: string, faults: string, depth?: number][] = [
  ['ai', 'cut'],
  ['htmx', 'restart'],
  ['ollama', 'split'],
  ['socket-io', 'cut'],
  ['trpc', 'delay'],
  ['turbo', 'delay'],
];

const defect = (name: string): Pick<Target, 'name' | 'buggy' | 'before'> => ({
  name,
  buggy: { DEFECT: name },
  before: { BEFORE_DEFECT: name },
});
const release = (name: string): Pick<Target, 'name' | 'buggy' | 'before'> => ({
  name,
  buggy: { RELEASE: libraries[name]!.before },
  before: { BEFORE_RELEASE: libraries[name]!.before },
});
const project = ['--project', 'desktop'];
const hints = (faults: string, depth = 1): string[] => ['--faults', faults, '--depth', String(depth), '--first'];

export const HINTED: Target[] = [
  ...DEFECTS.map(([name, journey, faults, depth]) => ({
    ...defect(name),
    cwd: '.',
    project,
    search: ['journeys', '--grep', journey, ...hints(faults, depth)],
  })),
  ...LIBRARIES.map(([name, faults, depth]) => ({
    ...release(name),
    cwd: 'examples',
    project,
    search: [`${name}/journey`, ...hints(faults, depth)],
  })),
];

const search = [...hints('all', 2), '--time', '5m'];
const demo = { cwd: 'bench/explore/demo', project, search };
const library = (name: string): Pick<Target, 'cwd' | 'project' | 'search'> => ({
  cwd: 'examples',
  project: ['--config', 'plain.config.ts', '--project', name],
  search,
});

/** Every search gets a whole plain suite and the same arguments. */
export const BLIND: Target[] = [
  ...DEFECTS.map(([name]) => ({ ...defect(name), ...demo })),
  ...LIBRARIES.map(([name]) => ({ ...release(name), ...library(name) })),
  { name: 'correct-demo', ...demo },
  ...LIBRARIES.map(([name]) => ({ name: `correct-${name}`, ...library(name) })),
  ...['tasks', 'auction', 'shop'].map((name) => ({
    name: `correct-${name}`,
    cwd: `examples/noisy/${name}`,
    project: [],
    search,
  })),
];
