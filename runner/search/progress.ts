// How far a search has come: with each test, for its listener, and for the next call.
import type { Spec } from '../playwright/messages.js';
import type { Case } from './cases.js';
import type { Experiment } from './experiment.js';

export interface Test {
  spec: Spec;
  /** What a schedule calls it. */
  title: string;
  /** Set once it has passed with no fault. */
  experiment?: Experiment;
  /** Why it is not searched, or no further. */
  skipped?: string;
  /** That reason for a program, where it is not a failure of the test. */
  code?: string;
  /** The spec itself says to skip it. */
  marked?: boolean;
  /** It has had all of its first pass that comes before `leave`. */
  lacksOnlyLeave?: boolean;
  /** It has had its first pass. */
  done?: boolean;
}

/** What a search keeps for the next call. */
export interface Kept {
  /** The digests of the batches that need no trying again. */
  settled: Set<string>;
  cases: Case<unknown>[];
  /** For each test, the groups that have differed from run to run before it did anything. */
  noisy: Record<string, string[]>;
}

/** What a search tells as it goes. */
export interface Listener {
  began?(test: Test): void;
  /** It has made a run, or begun to look into one. */
  moved?(test: Test, doing?: string): void;
  found?(found: Case): void;
}
