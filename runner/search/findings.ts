import type { Cause } from '../../core/cause/cause.js';
import type { FaultName, Step } from '../../core/faults/index.js';
import type { Oracle } from '../../core/properties/violation.js';
import type { RevisionInfo } from '../../server/process/config.js';
import type { Shard } from '../playwright/messages.js';
import type { RunResult } from '../results.js';
import type { Reading } from './experiment.js';

/** The format of `findings.json`. Every path in it is relative to its folder. The first release had no optional list. */
export interface Findings {
  schema: 1;
  /** The scheduled runs of the search, which the budget bounds. */
  runs: number;
  /** With the calm runs, and the runs that shrank and confirmed. */
  allRuns: number;
  /** A point is one fault at one delivery. `equivalent` ones were left out, and are not in `total`. */
  points: { total: number; tried: number; unreached: number; equivalent?: number };
  /** Schedules of more than one step. */
  deeper: { total: number; tried: number };
  discarded: number;
  faults: FaultName[];
  untriedFaults: FaultName[];
  oracles?: Oracle[];
  depth: number;
  seed: number;
  revision?: RevisionInfo;
  /** `selection` is the same in all shards of one search. */
  shard?: Shard & { selection: string };
  /** Why it ended with something untried. */
  stopped?: 'budget' | 'time' | 'first' | 'interrupted' | 'error';
  journeys: { test: string; file: string; project: string; immediate?: string[] }[];
  /** How many tests had all of their first pass. Default: all of `journeys`. */
  searchedTests?: number;
  /** How many tests it never came to, or left before their first pass was over. */
  untriedTests?: number;
  /** How many tests skip themselves. */
  selfSkipped?: number;
  /** How many ms the runs of each searched test took, by its spec's id. `--shard` deals by these. */
  costs?: Record<string, number>;
  /** How `--changed` chose the tests. */
  chosen?: string[];
  /** What `reproduce` did and ruled out. Only it has this. */
  account?: string[];
  /** Flaky tests whose race no user can meet. */
  needWait?: Aside[];
  /** The accepted ids that no finding had. */
  unmatched?: string[];
  findings: Finding[];
  /** Findings that the project has accepted. */
  accepted?: Aside[];
  /** Failures that did not come back in most runs, or were never repeated. */
  unconfirmed: (Aside & { steps: Step[] })[];
  assumptions: Aside[];
  unreached: Aside[];
  /** Tests that were not searched. */
  skipped?: Aside[];
  /** Faults and oracles that did not apply, and what else limits the result. */
  leftOut?: Aside[];
  tried: { run: number; test: string; title: string; result: Reading['kind'] }[];
}

export interface Finding {
  /** For accepting it. It stays the same while the bug does. */
  id?: string;
  title: string;
  /** The two halves of `title`, where an oracle found it. */
  fault?: string;
  saw?: string;
  oracle?: Oracle;
  cause?: Cause;
  /** The path of its `finding.md`. */
  markdown?: string;
  test: string;
  file?: string;
  line?: number;
  check: string;
  /** It failed in this many of so many repeats. Default: five of five. */
  times?: number;
  of?: number;
  /** Of a flaky test: who can meet its race, and where the test lacks a wait. */
  whose?: 'app' | 'test';
  wait?: { location: string; for: string };
  firstRun: number;
  schedule: string;
  /** The command that proves a fix. */
  prove?: string;
  /** A regression spec, for the folder of `file`. */
  spec?: string;
  /** The environment variables that it reads its secrets from. */
  specNeeds?: string[];
  /** Why there is none. */
  noSpec?: string;
  proof?: string;
  films?: string[];
  code: string;
  /** Other schedules that it explains. */
  alike: string[];
  /** A run under the schedule, and one without. */
  failing: RunResult;
  control: RunResult;
}

export interface Aside {
  /** Its `reason`, for a program. */
  code?: string;
  title: string;
  test: string;
  reason: string;
}
