import type { Check, Outcome, ShotFile } from '../fixtures/record.js';
import type { RevisionInfo } from '../server/process/config.js';
import type { TimelineEvent } from '../server/model/timeline.js';

export type Verdict =
  | 'broken'
  | 'skipped'
  | 'flaky'
  | 'proven'
  | 'not-fixed'
  | 'regressed'
  | 'guarded'
  | 'not-reproduced';

/** The format of `results.json`. Every path in it is relative to its folder. */
export interface Results {
  schema: 1;
  /** The shell command that reproduces these results. */
  command?: string;
  shard?: {
    current: number;
    total: number;
    /** How many scenarios fell to this shard. */
    specs?: number;
    /** A digest of all shards' specs, their revisions and the repeat. Shards that belong together share it. */
    selection?: string;
  };
  /** Failures outside any spec, such as in `globalSetup` or a dependency project. Any of them means exit code 1. */
  errors?: string[];
  /** The call was interrupted, and these are the runs that had finished. */
  incomplete?: boolean;
  scenarios: Scenario[];
}

/** One spec in one project. */
export interface Scenario {
  title: string;
  titlePath: string[];
  file: string;
  line?: number;
  project: string;
  viewport: { width: number; height: number } | null;
  verdict: Verdict;
  /** Why it is `broken`, `skipped` or `flaky`. */
  reason?: string;
  warnings?: string[];
  /** What the verdict does and does not show. */
  notes?: string[];
  /** holdframe added this width for its evidence. It has no say in the spec's verdict or the exit code. */
  addedWidth?: boolean;
  before: SideResult;
  after: SideResult;
  diffs: Diff[];
  /** The path of `proof.png`, which the proven scenarios of one spec share. */
  proof?: string;
  /** The path of a GIF of both sides. */
  film?: string;
}

export interface SideResult {
  revision: RevisionInfo;
  runs: RunResult[];
}

export interface RunResult {
  outcome: Outcome;
  reason?: string;
  checks: Check[];
  shots: ShotFile[];
  /** The path of a TimelineFile. */
  timeline?: string;
  /** The path of a RecordingFile. */
  recording?: string;
}

export interface TimelineFile {
  schema: 1;
  durationMs: number;
  events: TimelineEvent[];
}

export interface Diff {
  name: string;
  path: string;
  pixels: number;
  ratio: number;
}
