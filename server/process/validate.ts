import { z } from 'zod';
import { checkKeys, HoldframeError, LONGEST_MS, messageOf } from '../model/errors.js';
import type { AppConfig, Env, ProcessConfig, Revision, Revisions } from './config.js';

// A message stands for the key's path with {}. It never shows a value, which could be a secret.

const must = (what: string): { error: string } => ({ error: `{} must be ${what}.` });
const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
const isFunction = (value: unknown): boolean => typeof value === 'function';
const text = (what: string): z.ZodType => z.custom(isText, must(what));
const choice = (...values: string[]): z.ZodType =>
  z.enum(values, `{} is unknown. Use one of '${values.join("', '")}'.`);
const upTo = (most: number): z.ZodType =>
  z
    .int(must('a whole number from 1'))
    .min(1)
    .max(most, must(`at most ${most}`));

/** Lets a short form pass as `long`. zod would await a promise, which is wrong anywhere here. */
const or = (isShort: (value: unknown) => boolean, long: object, shape: z.ZodType): z.ZodType =>
  z.preprocess((value) => (isShort(value) ? long : value instanceof Promise ? null : value), shape);

/** An object whose keys are all optional. An unknown one is answered with the nearest. */
function keys<T>(shape: Record<keyof T, z.ZodType>, what?: string): z.ZodObject {
  const known = Object.keys(shape).filter((key) => key !== 'webServer');
  const error = ({ code, input }: z.core.$ZodRawIssue): string | undefined => {
    try {
      if (what && code === 'invalid_type') return must(what).error;
      checkKeys('{}', input, known);
      return undefined;
    } catch (problem) {
      return messageOf(problem);
    }
  };
  return z.strictObject(shape, { error }).partial();
}

const command = text('a shell command');
const folder = text('the path of a folder');
const duration = upTo(LONGEST_MS);
const patches = (what: string): z.ZodType => z.array(text('the path of a patch'), must(what));
const url = z.custom(
  (value) => isText(value) && URL.canParse(value) && /^https?:\/\/[^@/]+\//.test(new URL(value).href),
  must("an http or https address with no user name, such as 'http://localhost:3000'"),
);
const env = z
  .custom(
    (value) => Object.prototype.toString.call(value) === '[object Object]',
    must('an object of strings, or a function that returns one without a promise'),
  )
  .transform((value) => ({ ...(value as object) }))
  // Numbers pass, because `PORT: port` is the natural thing to write.
  .pipe(z.record(z.string(), z.union([z.string(), z.number(), z.undefined()], must('a string'))));

const PROCESS: Record<keyof ProcessConfig, z.ZodType> = {
  command: z.custom(
    (value) => isText(value) || isFunction(value),
    must('a shell command, or a function that returns one'),
  ),
  url,
  start: command,
  stop: command,
  cwd: folder,
  setup: command,
  setupTimeoutMs: duration,
  ready: z.custom(
    (value) => value instanceof RegExp || (isText(value) && value.startsWith('/')),
    must("a path such as '/health', or a RegExp on the output"),
  ),
  readyTimeoutMs: duration,
  stopTimeoutMs: duration,
  env: or(isFunction, {}, env),
  seed: z.custom(isFunction, must('a function')),
  scope: choice('test', 'worker'),
  gatewayPort: upTo(65_535),
  webServer: z.custom((value) => 'order' in Object(value), '{} belongs at the top of the config, beside `use`.'),
};

const service = keys({ ...PROCESS, source: choice('revision', 'working-tree') });
const app = keys<AppConfig>({
  ...PROCESS,
  services: z
    .record(z.string(), service, must('an object with one entry for each service'))
    .refine((services) => !('app' in services), "{} cannot have a service named 'app'. Rename it."),
});

const patch = or(isText, [], patches('the path of a patch, or a list of them'));
const revision = or(
  isText,
  {},
  keys<Exclude<Revision, string>>(
    { ref: text('a git ref'), dir: folder, patch, env, url },
    'a git ref, a directory, or { ref?, dir?, patch?, env?, url? }',
  )
    .refine((parts) => !(parts.ref && parts.dir), '{} has both `ref` and `dir`. Keep one.')
    .refine(
      (parts) => !(parts.url && (parts.ref || parts.dir || parts.patch)),
      '{} has a `url`, which is already running. Remove `ref`, `dir` and `patch`.',
    ),
);
const revisions = keys<Revisions>({
  before: revision,
  after: revision,
  packages: choice('revision', 'working-tree'),
  instrument: patches('a list of paths of patches'),
});

function check(shape: z.ZodType, where: string, value: unknown): void {
  const [issue] = shape.safeParse(value).error?.issues ?? [];
  if (issue) throw new HoldframeError(issue.message.replace('{}', () => [where, ...issue.path].join('.')));
}

export function checkEnv(where: string, value: unknown): asserts value is Env {
  check(env, where, value);
}

/** Checks each key by itself, which is all that can be asked of `app` or `appOverrides` before they are merged. */
export const checkAppKeys = (where: string, value: unknown): void => check(app.optional(), where, value);
export const checkRevision = (where: string, value: unknown): void => check(revision, where, value);
export const checkRevisions = (value: unknown): void => check(revisions.optional(), 'revisions', value);
