import { HoldframeError, LONGEST_MS } from '../model/errors.js';
import { addressOf } from '../proxy/origins.js';
import type { AppConfig, ServiceConfig } from './config.js';
import { accepts, whyUnavailable } from './ready.js';

/** An entry of Playwright's `webServer`. */
export interface WebServer {
  /** Set on the one that the flag `--start` makes. */
  key?: '--start';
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
  reuseExistingServer?: boolean;
  stdout?: 'pipe' | 'ignore';
  stderr?: 'pipe' | 'ignore';
}

/**
 * The app that Playwright's `webServer` describes. The entry on the port of `baseURL` is the app, and the others are its
 * services. With `parallel`, a single server that follows PORT is started once for each worker. `reused` has the origins
 * of those that are not to be started.
 */
export function appOfWebServers(
  servers: WebServer[],
  { baseURL, parallel, reused = [] }: { baseURL?: string; parallel?: boolean; reused?: string[] } = {},
): AppConfig {
  const configs = servers.map((server, order) => configOf(server, order, servers.length > 1, reused));
  const ports = configs.map(fixedPort);
  const base = baseURL && URL.canParse(baseURL) ? new URL(baseURL) : undefined;
  const atBase = base ? ports.indexOf(addressOf(base).port) : -1;
  const index = atBase >= 0 ? atBase : Math.max(ports.findLastIndex(Boolean), 0);
  const app = configs[index]!;
  // One command may start two servers, and name the API's address as the one to wait for.
  if (base) Object.assign(app.webServer!, { origin: base.origin, servesOrigin: atBase >= 0 });
  app.webServer!.parallel = parallel && !app.url && servers.length === 1 && app.webServer!.servesOrigin;
  app.webServer!.firstPage = atBase >= 0 ? base!.pathname : undefined;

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
  return webServer?.address ? addressOf(new URL(webServer.address)).port : 0;
}

/** The origin of a server that may be reused, if it is running. */
export async function reusableAt(server: WebServer): Promise<string | undefined> {
  const { url, port, reuseExistingServer, timeout, ignoreHTTPSErrors } = server;
  const given = URL.parse(url || `http://localhost:${port}`);
  if (!reuseExistingServer || !given?.host || !(await accepts(given.origin))) return undefined;
  const options = { timeoutMs: limitOf(timeout || 60_000), ignoreHTTPSErrors };
  return url && (await whyUnavailable(given.origin, given.pathname + given.search, options)) ? undefined : given.origin;
}

const limitOf = (ms: number): number => Math.min(Math.ceil(ms), LONGEST_MS);

function configOf(server: WebServer, order: number, listed: boolean, reusedAt: string[]): ServiceConfig {
  const { command, url, port, cwd, env = {}, timeout, name, wait, gracefulShutdown, ignoreHTTPSErrors } = server;
  const key = server.key ?? (listed ? `webServer[${order}]` : 'webServer');
  if (url && port) throw new HoldframeError(`${key} has both \`url\` and \`port\`. Keep one.`);
  const given = url || (port ? `http://localhost:${port}` : undefined);
  if (given && !(URL.canParse(given) && /^https?:/i.test(given))) {
    throw new HoldframeError(`${key} needs an http or https address, such as 'http://localhost:3000', or a port.`);
  }
  const parsed = given ? new URL(given) : undefined;
  const address = parsed?.origin;
  const reused = reusedAt.includes(address!);
  if (!command && !reused) throw new HoldframeError(`${key} has no \`command\`, so holdframe cannot start it.`);
  return {
    ...(reused ? { url: address } : { command }),
    cwd: cwd || undefined,
    ready: url ? parsed!.pathname + parsed!.search : undefined,
    readyTimeoutMs: limitOf(timeout || 60_000),
    stopTimeoutMs: gracefulShutdown && limitOf(gracefulShutdown.timeout || Infinity),
    scope: 'worker',
    webServer: {
      key,
      order,
      address,
      origin: address,
      servesOrigin: Boolean(address),
      env,
      wait,
      shown: (['stdout', 'stderr'] as const).filter((stream) => server[stream] === 'pipe'),
      name,
      reused,
      endSignal: gracefulShutdown?.signal,
      ignoreHTTPSErrors,
    },
  };
}
