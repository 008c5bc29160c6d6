// The format of `results.json`. Import only types from here, unless you validate: zod is slow to load.
import { z } from 'zod';
import type { Check, ShotFile } from '../fixtures/record.js';
import type { TimelineEvent } from '../server/model/timeline.js';
import type { RevisionInfo } from '../server/process/config.js';
import { isPlainPath } from '../server/system/paths.js';

/** Fields may be added within a schema, and they are passed on. Its type is strict, so that a misspelt one is an error. */
export const object = z.looseObject as unknown as typeof z.object;
const { string, number, boolean, array } = z;

export const path = string().refine(isPlainPath, 'Expected a relative path that stays inside the folder');

const place = {
  tab: number().optional(),
  box: object({ x: number(), y: number(), width: number(), height: number() }).optional(),
};
const badFrame = object({
  ...place,
  atMs: number(),
  durationMs: number(),
  count: number(),
  text: string(),
  path: path.optional(),
});
const check: z.ZodType<Check> = object({
  name: string(),
  passed: boolean(),
  message: string().optional(),
  atMs: number().optional(),
  notFound: boolean().optional(),
  badFrame: badFrame.optional(),
  expected: string().optional(),
  received: string().optional(),
  seen: object({ ...place, atMs: number(), durationMs: number().optional(), sentence: string().optional() }).optional(),
});
const shot: z.ZodType<ShotFile> = object({ name: string(), path, partial: boolean().optional() });

export const revision: z.ZodType<RevisionInfo> = object({
  label: string().default(''),
  commit: string().optional(),
  modified: boolean().optional(),
});

export const run = object({
  outcome: z.enum(['passed', 'check-failed', 'broken', 'skipped']),
  reason: string().optional(),
  checks: array(check),
  shots: array(shot),
  /** Of a TimelineFile. */
  timeline: path.optional(),
  /** Of a RecordingFile. */
  recording: path.optional(),
});

const side = object({ revision, runs: array(run) });
const diff = object({ name: string(), path, pixels: number(), ratio: number() });

const scenario = object({
  title: string(),
  titlePath: array(string()),
  file: string(),
  line: number().optional(),
  project: string(),
  viewport: object({ width: number(), height: number() }).nullable(),
  verdict: z.enum(['broken', 'regressed', 'not-fixed', 'flaky', 'not-reproduced', 'proven', 'guarded', 'skipped']),
  /** Why it is `broken`, `skipped` or `flaky`. */
  reason: string().optional(),
  warnings: array(string()).optional(),
  /** What the verdict does and does not show. */
  notes: array(string()).optional(),
  /** holdframe added this width for its evidence. It has no say in the spec's verdict or the exit code. */
  addedWidth: boolean().optional(),
  /** Of `proof.png`, which the proven scenarios of one spec share. */
  proof: path.optional(),
  /** Of a GIF of both sides. */
  film: path.optional(),
  before: side,
  after: side,
  diffs: array(diff),
});

export const shard = object({ current: z.int().min(1), total: z.int().min(1).max(1_000_000) });

export const resultsSchema = object({
  schema: z.literal(1),
  /** The shell command that reproduces these results. */
  command: string().optional(),
  /** The call was interrupted, and these are the runs that had finished. */
  incomplete: boolean().optional(),
  shard: shard
    .extend({
      /** How many scenarios fell to this shard. */
      specs: z.int().optional(),
      /** A digest of all shards' specs, their revisions and the repeat. Shards that belong together share it. */
      selection: string().optional(),
    })
    .refine(({ current, total }) => current <= total, 'Expected `current` to be at most `total`')
    .optional(),
  /** Failures outside any spec, such as in `globalSetup` or a dependency project. Any of them means exit code 1. */
  errors: array(string()).optional(),
  scenarios: array(scenario),
});

/** Every path in it is relative to its folder. */
export type Results = z.infer<typeof resultsSchema>;
/** One spec in one project. */
export type Scenario = z.infer<typeof scenario>;
export type Verdict = Scenario['verdict'];
export type SideResult = z.infer<typeof side>;
export type RunResult = z.infer<typeof run>;
export type Diff = z.infer<typeof diff>;

export interface TimelineFile {
  schema: 1;
  durationMs: number;
  events: TimelineEvent[];
}
