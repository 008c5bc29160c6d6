import { HoldframeError } from '../model/errors.js';
import type { AppConfig, ProcessConfig, ServiceConfig } from './config.js';
import { keyOf, notOurs } from './launcher.js';
import { checkAppKeys, checkEnv } from './validate.js';

/** The app and its services by name, with `appOverrides` merged in and every key checked. */
export type Processes = Map<string, ServiceConfig>;

export function processesOf(app: AppConfig | undefined, overrides: AppConfig | undefined): Processes {
  checkAppKeys('app', app);
  checkAppKeys('appOverrides', overrides);
  const { services: ownServices = {}, ...own } = app ?? {};
  const { services: overServices = {}, ...over } = overrides ?? {};
  const main = merge('app', own, over);
  const processes: Processes = new Map([['app', main]]);
  for (const name of Object.keys({ ...ownServices, ...overServices })) {
    const service = merge(name, ownServices[name] ?? {}, overServices[name] ?? {});
    processes.set(name, { ...service, scope: service.scope ?? main.scope });
  }
  for (const [name, config] of processes) {
    const conflict = conflictIn(config);
    if (conflict) throw new HoldframeError(`${keyOf(name)} ${conflict}`);
  }
  return processes;
}

function conflictIn({ command, url, start, stop, ready }: ProcessConfig): string | false {
  if (!command && !url) return 'needs a `command` that starts it, or the `url` at which it is running.';
  if (command && url) return 'has both `command` and `url`. Keep one: a command must listen on $PORT.';
  if (command && (start || stop)) return 'has `start` or `stop`, which go with `url`. With `command`, remove them.';
  if (!start !== !stop) return 'needs both `start` and `stop`, or neither.';
  return !command && !start && ready instanceof RegExp && 'has no output for `ready` to match. Give it a path instead.';
}

function merge<Config extends ProcessConfig>(name: string, base: Config, over: Config): Config {
  if (base.webServer?.reused && !over.url && Object.keys(over).length > 0) {
    throw new HoldframeError(`appOverrides cannot change ${base.webServer.key}: ${notOurs(base)}`);
  }
  // `command` and `url` are alternatives, so an override that gives one drops the other.
  const dropped = {
    ...(over.url && { command: undefined, webServer: undefined }),
    ...(over.command && { url: undefined, start: undefined, stop: undefined }),
  };
  return { ...base, ...dropped, ...over, env: mergeEnv(`${keyOf(name)}.env`, base.env, over.env) };
}

function mergeEnv(where: string, base: ProcessConfig['env'], over: ProcessConfig['env']): ProcessConfig['env'] {
  if (typeof base !== 'function' && typeof over !== 'function') return { ...base, ...over };
  return (context) => {
    const [under, above] = [base, over].map((part = {}) => {
      const env = typeof part === 'function' ? part(context) : part;
      checkEnv(where, env);
      return env;
    });
    return { ...under, ...above };
  };
}
