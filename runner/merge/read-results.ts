import { join } from 'node:path';
import { z } from 'zod';
import { readJsonFile } from '../../server/system/json-file.js';
import { isPlainPath } from '../output/paths.js';
import { OUTCOMES, VERDICTS } from '../report/wording.js';
import type { Results } from '../results.js';

// Loose objects: fields may be added within a schema, and they are passed on.
const { looseObject: object, string, number, boolean, array } = z;
const keyOf = <Key extends string>(table: Record<Key, unknown>): z.ZodType<Key> => z.enum(Object.keys(table) as Key[]);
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
const check = object({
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
export const run = object({
  outcome: keyOf(OUTCOMES),
  reason: string().optional(),
  checks: array(check),
  shots: array(object({ name: string(), path })),
  timeline: path.optional(),
  recording: path.optional(),
});
const side = object({
  revision: object({ label: string().default(''), commit: string().optional(), modified: boolean().optional() }),
  runs: array(run),
});
const scenario = object({
  title: string(),
  titlePath: array(string()),
  file: string(),
  line: number().optional(),
  project: string(),
  viewport: object({ width: number(), height: number() }).nullable(),
  verdict: keyOf(VERDICTS),
  reason: string().optional(),
  warnings: array(string()).optional(),
  notes: array(string()).optional(),
  addedWidth: boolean().optional(),
  proof: path.optional(),
  film: path.optional(),
  before: side,
  after: side,
  diffs: array(object({ name: string(), path, pixels: number(), ratio: number() })),
});
const shard = object({
  current: z.int().min(1),
  total: z.int().min(1).max(1_000_000),
  specs: z.int().optional(),
  selection: string().optional(),
}).refine(({ current, total }) => current <= total, 'Expected `current` to be at most `total`');
const results: z.ZodType<Results> = object({
  schema: z.literal(1),
  command: string().optional(),
  incomplete: boolean().optional(),
  shard: shard.optional(),
  errors: array(string()).optional(),
  scenarios: array(scenario),
});

/** Reads and validates the `results.json` in a folder. */
export function readResults(dir: string): Results {
  const remedy = 'Give the --out folder of a `holdframe prove` that ran to its end.';
  return readJsonFile(join(dir, 'results.json'), results, remedy);
}
