import type { Ready } from '../../fixtures/playwright/dispatcher.js';
import type { Learnt } from '../../fixtures/playwright/worker-channel.js';
import type { TestStatus } from '@playwright/test/reporter';
import type { RunRecord } from '../../fixtures/record.js';

/** The environment variable that hands ReporterSettings, as JSON, to the reporter. */
export const REPORTER_ENV = 'HOLDFRAME_REPORTER';

/** Which specs to run, in Playwright's terms. */
export interface Selection {
  filters: string[];
  config?: string;
  grep?: string;
  projects?: string[];
  workers?: string;
  /** The shell command that starts the app. */
  start?: string;
}

export interface Shard {
  current: number;
  total: number;
  /** The file of costs by which the specs are dealt. */
  costs?: string;
}

/** Choices among the selected specs that Playwright's own flags cannot make. */
export interface Narrowing {
  /** Only the first project that has any spec. */
  firstProject?: boolean;
  /** Only the specs with this title; of those, only the ones in this file, if it has any. */
  named?: { test: string; file?: string };
  /** The ids of specs to leave out. */
  without?: string[];
}

export interface ReporterSettings {
  shard?: Shard;
  narrowing?: Narrowing;
  /** Whether the command line has set the number of workers. */
  workersSet: boolean;
  /** Plain specs have nothing to prove without a schedule. */
  skipPlain: boolean;
  /** Run no spec but those that are ordered. */
  pooled: boolean;
}

/** One spec in one project. Nothing in it is scrubbed. */
export interface Spec {
  /** The same for every repeat, side and machine. */
  id: string;
  /** The titles of its `describe` groups, then its own. */
  titlePath: string[];
  /** Relative to the config's folder. */
  file: string;
  line: number;
  project: string;
  tags: string[];
  /** Its `test` is Playwright's own, or an extension of that without holdframe's. */
  plain: boolean;
  /** It has a schedule written into it, as a regression spec does. */
  pinned?: boolean;
  browserName: string;
  viewport: { width: number; height: number } | null;
  redact: (string | RegExp)[];
  /** Its project is one that holdframe added, for evidence at another width. */
  addedWidth?: boolean;
}

/** What Playwright is about to run. */
export interface Plan {
  /** False when it stopped before it read the specs, as after a failed `globalSetup`. */
  loaded: boolean;
  configDir: string;
  /** This shard's specs, without those of dependency projects. */
  specs: Spec[];
  /** How many specs all shards have together. */
  selected: number;
  /** A digest of all shards' specs and of the revisions that they declare. */
  digest: string;
  /** Whether the config or any selected file, in any shard, names a before revision. */
  declaresBefore: boolean;
  /** Nothing in the config starts the app, so a proof needs `--start`. */
  needsStart?: boolean;
  /** Every `redact` of the config and the selected files. */
  redact: (string | RegExp)[];
  webServer?: { reused: boolean };
}

/** How Playwright itself saw one run end. */
export interface Ending {
  status: TestStatus;
  expectedStatus: TestStatus;
  errors: string[];
  /** An error of an `afterAll` hook or a fixture's teardown. */
  teardownError?: string;
  annotations: { type: string; description?: string }[];
  record?: RunRecord;
}

/** From the reporter, inside Playwright's process, to the command line. */
export type Message =
  | { holdframe: 'plan'; plan: Plan }
  | { holdframe: 'run'; id: string; repeat: number; ending: Ending }
  | ({ holdframe: 'secrets' } & Learnt)
  | { holdframe: 'refused'; message: string }
  | { holdframe: 'error'; message: string }
  | { holdframe: 'output'; text: string }
  | ({ holdframe: 'ready' } & Ready)
  | { holdframe: 'end' };
