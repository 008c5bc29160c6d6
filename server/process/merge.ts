import type { AppConfig, ProcessConfig, ServiceConfig } from './config.js';
import { keyOf } from './launcher.js';
import { checkAppKeys, checkEnv, checkProcess } from './validate.js';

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
  for (const [name, config] of processes) checkProcess(keyOf(name), config);
  return processes;
}

function merge<Config extends ProcessConfig>(name: string, base: Config, over: Config): Config {
  // `command` and `url` are alternatives, so an override that gives one drops the other.
  const dropped = {
    ...(over.url && { command: undefined }),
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
