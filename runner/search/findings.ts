// The format of `findings.json`. Import only types from here, unless you validate: zod is slow to load.
import { z } from 'zod';
import { TURNS, type Cause } from '../../core/cause/cause.js';
import { FAULT_NAMES, type Step } from '../../core/faults/index.js';
import { ORACLES } from '../../core/properties/violation.js';
import { stepSchema } from '../../core/stored/schedule.js';
import { object, path, revision, run, shard } from '../results.js';

const { string, number, array } = z;
const faults = array(z.enum(FAULT_NAMES));
const step: z.ZodType<Step> = stepSchema;

const aside = object({
  /** Its `reason`, for a program. */
  code: string().optional(),
  title: string(),
  test: string(),
  reason: string(),
});

const quoted = object({
  file: string(),
  line: number(),
  excerpt: object({ from: number(), lines: array(string()) }).optional(),
});
const cause: z.ZodType<Cause> = object({
  sentence: string(),
  established: z.boolean(),
  source: array(quoted),
  route: string(),
  sentBy: quoted.optional(),
  serverRoute: string().optional(),
  stack: string().optional(),
  actions: array(string()),
  order: array(object({ atMs: number(), kind: z.enum(TURNS), text: string() })),
});

const finding = object({
  /** For accepting it. It stays the same while the bug does. */
  id: string().optional(),
  title: string().min(1),
  /** The two halves of `title`, where an oracle found it. */
  fault: string().optional(),
  saw: string().optional(),
  oracle: z.enum(ORACLES).optional(),
  cause: cause.optional(),
  /** Of its `finding.md`. */
  markdown: path.optional(),
  test: string(),
  file: string().optional(),
  line: number().optional(),
  check: string(),
  /** It failed in this many of so many repeats. Default: five of five. */
  times: number().optional(),
  of: number().optional(),
  /** Of a flaky test: who can meet its race, and where the test lacks a wait. */
  whose: z.enum(['app', 'test']).optional(),
  wait: object({ location: string(), for: string() }).optional(),
  firstRun: number(),
  schedule: path,
  /** The command that proves a fix. */
  prove: string().optional(),
  /** A regression spec, for the folder of `file`. */
  spec: path.optional(),
  /** The environment variables that it reads its secrets from. */
  specNeeds: array(string()).optional(),
  /** Why there is none. */
  noSpec: string().optional(),
  proof: path.optional(),
  films: array(path).optional(),
  code: string(),
  /** Other schedules that it explains. */
  alike: array(string()),
  /** A run under the schedule, and one without. */
  failing: run,
  control: run,
});

export const findingsSchema = object({
  schema: z.literal(1),
  /** The scheduled runs of the search, which the budget bounds. */
  runs: number(),
  /** With the calm runs, and the runs that shrank and confirmed. */
  allRuns: number(),
  /** A point is one fault at one delivery. `equivalent` ones were left out, and are not in `total`. */
  points: object({ total: number(), tried: number(), unreached: number(), equivalent: number().optional() }),
  /** Schedules of more than one step. */
  deeper: object({ total: number(), tried: number() }),
  discarded: number(),
  faults,
  untriedFaults: faults,
  oracles: array(z.enum(ORACLES)).optional(),
  depth: number(),
  seed: number(),
  revision: revision.optional(),
  /** `selection` is the same in all shards of one search. */
  shard: shard.extend({ selection: string() }).optional(),
  /** Why it ended with something untried. */
  stopped: z.enum(['budget', 'time', 'first', 'interrupted', 'error']).optional(),
  /** The tests that were searched. */
  journeys: array(object({ test: string(), file: string(), project: string(), immediate: array(string()).optional() })),
  /** How many tests had all of their first pass. Default: all of `journeys`. */
  searchedTests: number().optional(),
  /** How many tests it never came to, or left before their first pass was over. */
  untriedTests: number().optional(),
  /** How many of those had all of it but `leave`. */
  lackOnlyLeave: number().optional(),
  /** How many tests skip themselves. */
  selfSkipped: number().optional(),
  /** How many ms the runs of each searched test took, by its spec's id. `--shard` deals by these. */
  costs: z.record(string(), number()).optional(),
  /** How `--changed` chose the tests. */
  chosen: array(string()).optional(),
  /** What `reproduce` did and ruled out. Only it has this. */
  account: array(string()).optional(),
  /** Flaky tests whose race no user can meet. */
  needWait: array(aside).optional(),
  /** The accepted ids that no finding had. */
  unmatched: array(string()).optional(),
  findings: array(finding),
  /** Findings that the project has accepted. */
  accepted: array(aside).optional(),
  /** Failures that did not come back in most runs, or were never repeated. */
  unconfirmed: array(aside.extend({ steps: array(step) })),
  assumptions: array(aside),
  unreached: array(aside),
  /** Tests that were not searched. */
  skipped: array(aside).optional(),
  /** Faults and oracles that did not apply, and what else limits the result. */
  leftOut: array(aside).optional(),
  tried: array(
    object({
      run: number(),
      test: string(),
      title: string(),
      result: z.enum(['passed', 'failed', 'discarded', 'assumption', 'unreached']),
    }),
  ),
});

/** Every path in it is relative to its folder. The first release had no optional list. */
export type Findings = z.infer<typeof findingsSchema>;
export type Finding = z.infer<typeof finding>;
export type Aside = z.infer<typeof aside>;
