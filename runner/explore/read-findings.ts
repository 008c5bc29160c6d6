import { join } from 'node:path';
import { z } from 'zod';
import { TURNS } from '../../core/cause/cause.js';
import { ORACLES } from '../../core/properties/violation.js';
import { FAULT_NAMES } from '../../core/faults/index.js';
import { stepSchema } from '../../core/stored/schedule.js';
import { readJsonFile } from '../../server/system/json-file.js';
import { path, run } from '../merge/read-results.js';
import type { Findings } from '../search/findings.js';

// Loose objects: fields may be added within a schema, and they are passed on.
const { looseObject: object, string, number, array } = z;
const faults = array(z.enum(FAULT_NAMES));
const aside = object({ title: string(), test: string(), reason: string() });

const quoted = object({
  file: string(),
  line: number(),
  excerpt: object({ from: number(), lines: array(string()) }).optional(),
});
const cause = object({
  sentence: string(),
  established: z.boolean(),
  source: array(quoted),
  route: string(),
  sentBy: quoted.optional(),
  stack: string().optional(),
  actions: array(string()),
  order: array(object({ atMs: number(), kind: z.enum(TURNS), text: string() })),
});

const finding = object({
  ...Object.fromEntries(['id', 'fault', 'saw', 'file', 'prove'].map((key) => [key, string().optional()])),
  title: string().min(1),
  oracle: z.enum(ORACLES).optional(),
  test: string(),
  check: string(),
  times: number().optional(),
  of: number().optional(),
  firstRun: number(),
  cause: cause.optional(),
  schedule: path,
  spec: path.optional(),
  proof: path.optional(),
  films: array(path).optional(),
  code: string(),
  alike: array(string()),
  failing: run,
  control: run,
});

const findings: z.ZodType<Findings> = object({
  schema: z.literal(1),
  runs: number(),
  allRuns: number(),
  points: object({ total: number(), tried: number(), unreached: number(), equivalent: number().optional() }),
  deeper: object({ total: number(), tried: number() }),
  discarded: number(),
  faults,
  untriedFaults: faults,
  oracles: array(z.enum(ORACLES)).optional(),
  depth: number(),
  seed: number(),
  revision: object({ label: string(), commit: string().optional() }).optional(),
  shard: object({ current: z.int().min(1), total: z.int().min(1).max(1_000_000), selection: string() }).optional(),
  stopped: z.enum(['budget', 'time', 'first', 'interrupted', 'error']).optional(),
  journeys: array(object({ test: string(), file: string(), project: string(), immediate: array(string()).optional() })),
  untriedTests: number().optional(),
  searchedTests: number().optional(),
  selfSkipped: number().optional(),
  unmatched: array(string()).optional(),
  findings: array(finding),
  accepted: array(aside).optional(),
  unconfirmed: array(aside.extend({ steps: array(stepSchema) })),
  assumptions: array(aside),
  unreached: array(aside),
  skipped: array(aside).optional(),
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

/** Reads and validates the `findings.json` in a folder. */
export function readFindings(dir: string): Findings {
  return readJsonFile(join(dir, 'findings.json'), findings, 'Give the --out folder of a `holdframe explore`.');
}
