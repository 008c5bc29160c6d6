import { checkChoice, checkCount, checkKeys, HoldframeError } from '../model/errors.js';
import type { AppConfig, Env, ProcessConfig, Revision, Revisions, ServiceConfig } from './config.js';

type Check = (where: string, value: unknown) => void;

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
const isFunction = (value: unknown): boolean => typeof value === 'function';
const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]';
const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every(isText);

/** The value is not shown: it could be a secret. */
function must(what: string, fits: (value: unknown) => boolean): Check {
  return (where, value) => {
    if (!fits(value)) throw new HoldframeError(`${where} must be ${what}.`);
  };
}

function upTo(most: number): Check {
  return (where, value) => {
    checkCount(where, value, 1);
    must(`at most ${most}`, () => (value as number) <= most)(where, value);
  };
}

const command = must('a shell command', isText);
const folder = must('the path of a folder', isText);
const duration = upTo(2 ** 31 - 1);
const url = must("an http or https address with no user name, such as 'http://localhost:3000'", (value) => {
  const parsed = isText(value) && URL.canParse(value) ? new URL(value) : undefined;
  return !!parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password;
});

const PROCESS_CHECKS: Record<keyof ProcessConfig, Check> = {
  command: must('a shell command, or a function that returns one', (value) => isText(value) || isFunction(value)),
  url,
  start: command,
  stop: command,
  cwd: folder,
  setup: command,
  setupTimeoutMs: duration,
  ready: must(
    "a path such as '/health', or a RegExp on the output",
    (value) => value instanceof RegExp || (isText(value) && value.startsWith('/')),
  ),
  readyTimeoutMs: duration,
  stopTimeoutMs: duration,
  env: (where, value) => isFunction(value) || checkEnv(where, value),
  seed: must('a function', isFunction),
  scope: (where, value) => checkChoice(where, value, ['test', 'worker']),
  gatewayPort: upTo(65_535),
};

const SERVICE_CHECKS: Record<keyof ServiceConfig, Check> = {
  ...PROCESS_CHECKS,
  source: (where, value) => checkChoice(where, value, ['revision', 'working-tree']),
};

const APP_CHECKS: Record<keyof AppConfig, Check> = {
  ...PROCESS_CHECKS,
  services: (where, services) => {
    must('an object with one entry for each service', isRecord)(where, services);
    for (const [name, service] of Object.entries(services as object)) {
      if (name === 'app') throw new HoldframeError(`${where} cannot have a service named 'app'. Rename it.`);
      checkObject(`${where}.${name}`, service, SERVICE_CHECKS);
    }
  },
};

const REVISION_CHECKS: Record<keyof Exclude<Revision, string>, Check> = {
  ref: must('a git ref', isText),
  dir: folder,
  patch: must('the path of a patch, or a list of them', (value) => isText(value) || isTextList(value)),
  env: checkEnv,
  url,
};

const REVISIONS_CHECKS: Record<keyof Revisions, Check> = {
  before: checkRevision,
  after: checkRevision,
  instrument: must('a list of paths of patches', isTextList),
};

function checkObject(where: string, value: unknown, checks: Record<string, Check>): void {
  checkKeys(where, value, Object.keys(checks));
  for (const [key, entry] of Object.entries(value as object)) {
    if (entry !== undefined) checks[key]!(`${where}.${key}`, entry);
  }
}

export function checkEnv(where: string, env: unknown): asserts env is Env {
  must('an object of strings, or a function that returns one without a promise', isRecord)(where, env);
  for (const [name, value] of Object.entries(env as object)) {
    // Numbers pass, because `PORT: port` is the natural thing to write.
    must('a string', () => ['string', 'number', 'undefined'].includes(typeof value))(`${where}.${name}`, value);
  }
}

/** Checks each key by itself, which is all that can be asked of `app` or `appOverrides` before they are merged. */
export function checkAppKeys(where: string, app: unknown): void {
  if (app !== undefined) checkObject(where, app, APP_CHECKS);
}

/** Checks that the keys of one process make sense together. */
export function checkProcess(where: string, { command, url, start, stop, ready }: ProcessConfig): void {
  const refuse = (problem: string): never => {
    throw new HoldframeError(`${where} ${problem}`);
  };
  if (!command && !url) refuse('needs a `command` that starts it, or the `url` at which it is running.');
  if (command && url) refuse('has both `command` and `url`. Keep one: a command must listen on $PORT.');
  if (command && (start || stop)) refuse('has `start` or `stop`, which go with `url`. With `command`, remove them.');
  if (!start !== !stop) refuse('needs both `start` and `stop`, or neither.');
  if (url && !start && ready instanceof RegExp) refuse('has no output for `ready` to match. Give it a path instead.');
}

export function checkRevision(where: string, revision: unknown): void {
  if (isText(revision)) return;
  must('a git ref, a directory, or { ref?, dir?, patch?, env?, url? }', isRecord)(where, revision);
  checkObject(where, revision, REVISION_CHECKS);
  const { ref, dir, patch, url } = revision as Exclude<Revision, string>;
  if (ref && dir) throw new HoldframeError(`${where} has both \`ref\` and \`dir\`. Keep one.`);
  if (url && (ref || dir || patch)) {
    throw new HoldframeError(
      `${where} has a \`url\`, which is already running. Remove \`ref\`, \`dir\` and \`patch\`.`,
    );
  }
}

export function checkRevisions(revisions: unknown): void {
  if (revisions !== undefined) checkObject('revisions', revisions, REVISIONS_CHECKS);
}
