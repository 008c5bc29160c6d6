import { HoldframeError } from '../model/errors.js';
import type { AppConfig, ServiceConfig } from './config.js';
import { portOf } from './ready.js';

/** An entry of Playwright's `webServer`. */
export interface WebServer {
  command: string;
  url?: string;
  port?: number;
  cwd?: string;
  env?: Record<string, string>;
  timeout?: number;
  name?: string;
  wait?: { stdout?: RegExp; stderr?: RegExp };
  gracefulShutdown?: { signal: 'SIGINT' | 'SIGTERM'; timeout: number };
  ignoreHTTPSErrors?: boolean;
}

/**
 * The app that Playwright's `webServer` describes. The entry on the port of `baseURL` is the app, and the others are its
 * services. With `parallel`, a single server that follows PORT is started once for each worker.
 */
export function appOfWebServers(
  servers: WebServer[],
  { baseURL, parallel }: { baseURL?: string; parallel?: boolean } = {},
): AppConfig {
  const configs = servers.map((server, order) => configOf(server, order, servers.length > 1));
  const ports = configs.map(fixedPort);
  const base = baseURL && URL.canParse(baseURL) ? new URL(baseURL) : undefined;
  const atBase = base ? ports.indexOf(portOf(base)) : -1;
  const index = atBase >= 0 ? atBase : Math.max(ports.findLastIndex(Boolean), 0);
  const app = configs[index]!;
  // One command may start two servers, and name the API's address as the one to wait for.
  if (base) Object.assign(app.webServer!, { origin: base.origin, servesOrigin: atBase >= 0 });
  app.webServer!.parallel = parallel && servers.length === 1 && app.webServer!.servesOrigin;

  const services: Record<string, ServiceConfig> = {};
  for (const [order, config] of configs.entries()) {
    const names = [servers[order]!.name, ports[order] && String(ports[order]), `webServer${order}`];
    if (config !== app)
      services[names.find((name) => name && name !== 'app' && !Object.hasOwn(services, name)) as string] = config;
  }
  return { ...app, services };
}

/** The port that a `webServer` names, or 0. */
export function fixedPort({ webServer }: ServiceConfig): number {
  return webServer?.address ? portOf(new URL(webServer.address)) : 0;
}

function configOf(server: WebServer, order: number, listed: boolean): ServiceConfig {
  const { command, url, port, cwd, env = {}, timeout, wait = {}, gracefulShutdown, ignoreHTTPSErrors } = server;
  const key = listed ? `webServer[${order}]` : 'webServer';
  if (url && port) throw new HoldframeError(`${key} has both \`url\` and \`port\`. Keep one.`);
  if (!command) throw new HoldframeError(`${key} has no \`command\`, so holdframe cannot start it for a revision.`);
  const given = url || (port ? `http://localhost:${port}` : undefined);
  if (given && !(URL.canParse(given) && /^https?:/i.test(given))) {
    throw new HoldframeError(`${key} needs an http or https address, such as 'http://localhost:3000', or a port.`);
  }
  const parsed = given ? new URL(given) : undefined;
  const [address, patterns] = [parsed?.origin, [wait.stdout ?? [], wait.stderr ?? []].flat()];
  return {
    command,
    cwd: cwd || undefined,
    ready: url ? parsed!.pathname + parsed!.search : undefined,
    readyTimeoutMs: Math.ceil(timeout || 60_000),
    stopTimeoutMs: gracefulShutdown?.timeout || undefined,
    scope: 'worker',
    webServer: {
      key,
      order,
      address,
      origin: address,
      servesOrigin: Boolean(address),
      env,
      wait: patterns,
      endSignal: gracefulShutdown?.signal,
      ignoreHTTPSErrors,
    },
  };
}
