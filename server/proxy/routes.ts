import http from 'node:http';
import https from 'node:https';

export interface Upstream {
  /** The origin to forward to, such as `http://127.0.0.1:4000`. */
  url: string;
  /** It has an address of its own (a `url` app), so Host, Origin, redirects and cookie domains are rewritten. */
  deployment: boolean;
  /** The address at which the page asks for it through the forward proxy, such as `http://localhost:3000`. */
  origin?: string;
  ignoreHTTPSErrors?: boolean;
}

/** Shorter than any server's keep-alive, so that a request never meets a socket just as the server closes it. */
const POOL_IDLE_MS = 1000;

/** One service's way through the gateway. */
export class Route {
  readonly target: URL;
  readonly agent: http.Agent;
  /** Every way in which the server may spell its own origin. */
  readonly ownOrigins: string[];

  constructor(
    readonly publicOrigin: string,
    readonly upstream: Upstream,
  ) {
    this.target = new URL(upstream.url);
    const { protocol, port, origin } = this.target;
    const options = { keepAlive: true, timeout: POOL_IDLE_MS, noDelay: true, autoSelectFamily: true };
    this.agent = protocol === 'https:' ? new https.Agent(options) : new http.Agent(options);
    const hosts = upstream.deployment ? [] : ['localhost', '127.0.0.1', '[::1]', '0.0.0.0'];
    this.ownOrigins = [origin, ...hosts.map((host) => `${protocol}//${host}:${port}`)];
  }

  dropPool(): void {
    for (const socket of Object.values(this.agent.freeSockets).flat()) socket?.destroy();
  }
}

export type Routes = Map<string, Route>;

/** A request's header as its server gets it. Only a deployment needs its own name back. */
export function headerToServer(routes: Routes, route: Route, name: string, value: string): string {
  if (!route.upstream.deployment) return value;
  const lower = name.toLowerCase();
  if (lower === 'host') return route.target.host;
  if (lower !== 'origin' && lower !== 'referer') return value;
  for (const other of routes.values()) {
    const moved = other.upstream.deployment && replaceOrigin(value, other.publicOrigin, other.target.origin);
    if (moved) return moved;
  }
  return value;
}

/** A response's header as its client gets it. A redirect to a server's own address would lead past the gateway. */
export function headerToClient(routes: Routes, route: Route, lowerName: string, value: string): string {
  const { deployment } = route.upstream;
  if (lowerName === 'set-cookie') return deployment ? value.replace(/;\s*domain\s*=[^;]*/gi, '') : value;
  if (lowerName !== 'location' && !(deployment && lowerName === 'access-control-allow-origin')) return value;
  const absolute = value.startsWith('//') ? route.target.protocol + value : value;
  for (const { ownOrigins, publicOrigin } of routes.values()) {
    for (const own of ownOrigins) {
      const moved = replaceOrigin(absolute, own, publicOrigin);
      if (moved) return moved;
    }
  }
  return value;
}

function replaceOrigin(url: string, from: string, to: string): string | undefined {
  const rest = url.slice(from.length);
  return url.slice(0, from.length).toLowerCase() === from && /^($|[/?#])/.test(rest) ? to + rest : undefined;
}
