// The format of a schedule, and how those of earlier releases are read.
import { z } from 'zod';
import { MEASURES } from '../calm/tally.js';
import { FAULT_NAMES, FAULTS, type Step } from '../faults/index.js';
import type { Claim } from '../properties/claim.js';
import { ORACLES } from '../properties/violation.js';
import { KINDS, UNTIL } from '../trace/step.js';
import { FACT_KINDS } from '../trace/trace.js';
import { claimOfPageError, firstClaimSchema, migrateClaim } from './migrate.js';

/** What happens in one run of a test. */
export interface Script {
  steps: Step[];
  /** The page comes to rest before each action, where it is compared. */
  paced?: boolean;
  /** The test is never made to wait for a hold, and its own failure is the check. A mended test may be the fix of the `test`'s race. */
  asWritten?: { whose?: 'app' | 'test' };
  /** Checks of a passing state, such as a spinner, which are judged at once instead of when all is quiet. */
  immediate?: string[];
  /** What went wrong. It makes a check of its own. */
  claim?: Claim;
}

export interface Schedule extends Script {
  schema: 1;
  /** The test's title. */
  test: string;
  /** Tells apart tests of one title. Relative to the config's folder. */
  file?: string;
  /** The check that failed when it was found. */
  check?: string;
}

// Strict objects: a misspelt key would otherwise move the fault to another delivery, or leave it out.
const { strictObject: object, array, string } = z;
const word = string().min(1);
const count = z.int().min(1);
const milliseconds = count.max(600_000);
const FRAME_KEYS = ['event', 'from', 'terminal'] as const;
const OWNERS = {
  overtakenBy: 'delay',
  service: 'restart',
  ahead: 'overtake',
  pauses: 'overtake',
  amid: 'overtake',
  by: 'leave',
} as const;

/** A secret that was scrubbed from a path stands for any segment. */
const path = string().transform((url) => url.replaceAll('[redacted]', '*'));

const place = object({
  service: word.optional(),
  method: word.optional(),
  url: path.pipe(string().regex(/^[/*]/, "Expected a path that starts with '/' or '**'")),
  event: word.optional(),
  json: z.record(string(), z.unknown()).optional(),
  text: word.optional(),
  from: z.enum(['server', 'client']).optional(),
  terminal: z.boolean().optional(),
  nth: count.optional(),
});

export const stepSchema = object({
  action: z.enum(FAULT_NAMES),
  kind: z.enum(KINDS),
  at: place,
  until: object({
    quietMs: milliseconds.optional(),
    maxMs: milliseconds.optional(),
    minMs: milliseconds.optional(),
  }).optional(),
  service: word.optional(),
  afterAction: z.int().min(0).optional(),
  beforeAction: count.optional(),
  overtakenBy: place.pick({ service: true, method: true, url: true }).optional(),
  ahead: array(path).min(1).optional(),
  by: z
    .union([object({ back: z.literal(true) }), object({ link: word }), object({ control: word, name: string() })])
    .optional(),
  ofTest: z.boolean().optional(),
  pauses: z.boolean().optional(),
  amid: z.boolean().optional(),
  optional: z.boolean().optional(),
}).superRefine((step, context) => {
  const { action, kind, at, until } = step;
  const refuse = (message: string, ...where: string[]): void =>
    context.addIssue({ code: 'custom', message, path: where });
  const { kinds } = FAULTS[action];
  if (!kinds.includes(kind)) refuse(`"${action}" applies to a ${kinds.join(' or a ')}`, 'kind');
  for (const [key, owner] of Object.entries(OWNERS)) {
    const hint = key === 'service' ? '. Whose traffic it is goes in `at`' : '';
    if (step[key as keyof typeof OWNERS] !== undefined && action !== owner)
      refuse(`Only "${owner}" takes it${hint}`, key);
  }
  if (action === 'leave' && !step.by) refuse('"leave" needs a way out: { "back": true } or { "link": "/path" }', 'by');
  for (const key of FRAME_KEYS) if (kind !== 'frame' && key in at) refuse('Only a frame has that', 'at', key);
  const { quietMs, maxMs } = { ...UNTIL, ...until };
  if (quietMs > maxMs) refuse(`Expected at least quietMs (${quietMs}), but it is ${maxMs}`, 'until', 'maxMs');
});

const claim = object({
  oracle: z.enum(ORACLES),
  check: word,
  about: object({
    symptom: word,
    text: string(),
    place: string().optional(),
    kind: z.enum(FACT_KINDS).optional(),
    of: string().optional(),
    within: string().optional(),
    tab: z.int().min(0).optional(),
    moment: z.union([count, z.enum(['end', 'reloaded'])]).optional(),
    measure: z.enum(MEASURES).optional(),
    count: z.int().optional(),
    next: string().optional(),
    except: array(z.int()).optional(),
  }),
  marks: array(word).optional(),
});

export const scheduleSchema: z.ZodType<Schedule> = object({
  schema: z.literal(1),
  test: word,
  file: word.optional(),
  check: word.optional(),
  pageError: word.optional(),
  paced: z.boolean().optional(),
  asWritten: object({ whose: z.enum(['app', 'test']).optional() }).optional(),
  immediate: array(word).optional(),
  claim: z
    .preprocess((given) => {
      const first = firstClaimSchema.safeParse(given);
      return first.success ? migrateClaim(first.data) : given;
    }, claim)
    .optional(),
  steps: array(stepSchema).min(1),
})
  .refine(
    ({ asWritten, steps }) => steps.every(({ action, ofTest }) => (asWritten ? action === 'delay' : !ofTest)),
    '`asWritten` takes only "delay" steps, and `ofTest` needs `asWritten`',
  )
  .transform(({ pageError, ...schedule }) =>
    pageError ? { ...schedule, claim: claimOfPageError(pageError) } : schedule,
  );
