import type { Rewrite } from './headers.js';
import { RealServer } from './upstream/server.js';

export interface Upstream {
  /** The origin to forward to, such as `http://127.0.0.1:4000`. */
  url: string;
  /** It has an address of its own (a `url` app), so Host, Origin, redirects and cookie domains are rewritten. */
  deployment: boolean;
  /** The address at which the page asks for it through the forward proxy, such as `http://localhost:3000`. */
  origin?: string;
  ignoreHTTPSErrors?: boolean;
}

/** Where one request goes, and what becomes of its headers on the way. */
export interface Destination {
  readonly service: string;
  /** Throws where there is none to be reached. */
  server(): RealServer;
  toServer: Rewrite;
  toClient: Rewrite;
}

interface Route extends Upstream {
  target: URL;
  server: RealServer;
  /** Every way in which the server may spell its own origin. */
  ownOrigins: string[];
}

/** The way from each service's name to its server. */
export class Routes {
  /** The public origin of the app and of each service. */
  readonly origins = new Map<string, string>();
  private readonly routes = new Map<string, Route>();
  /** Those of earlier routes too, whose streams may still be open. */
  private readonly servers: RealServer[] = [];

  set(service: string, upstream: Upstream): void {
    const old = this.routes.get(service);
    old?.server.dropIdle();
    if (old?.url === upstream.url) return;
    const target = new URL(upstream.url);
    const hosts = upstream.deployment ? [] : ['localhost', '127.0.0.1', '[::1]', '0.0.0.0'];
    const ownOrigins = [target.origin, ...hosts.map((host) => `${target.protocol}//${host}:${target.port}`)];
    const server = new RealServer(target, upstream);
    this.servers.push(server);
    this.routes.set(service, { ...upstream, target, server, ownOrigins });
  }

  serverOf(service: string): RealServer | undefined {
    return this.routes.get(service)?.server;
  }

  destination(service: string): Destination {
    const route = (): Route => {
      if (!this.routes.has(service)) throw new Error('its server has not started');
      return this.routes.get(service)!;
    };
    return {
      service,
      server: () => route().server,
      toServer: (name, value) => this.toServer(route(), name, value),
      toClient: (name, value) => this.toClient(route(), name, value),
    };
  }

  close(): void {
    for (const server of this.servers.splice(0)) server.close();
  }

  /** Only a deployment needs its own name back. */
  private toServer(route: Route, name: string, value: string): string {
    if (!route.deployment) return value;
    if (name === 'host') return route.target.host;
    if (name !== 'origin' && name !== 'referer') return value;
    for (const [service, other] of this.routes) {
      const moved = other.deployment && replaceOrigin(value, this.origins.get(service)!, other.target.origin);
      if (moved) return moved;
    }
    return value;
  }

  /** A redirect to a server's own address would lead past the gateway. */
  private toClient({ deployment, target }: Route, name: string, value: string): string {
    if (name === 'set-cookie') return deployment ? value.replace(/;\s*domain\s*=[^;]*/gi, '') : value;
    if (name !== 'location' && !(deployment && name === 'access-control-allow-origin')) return value;
    const absolute = value.startsWith('//') ? target.protocol + value : value;
    for (const [service, { ownOrigins }] of this.routes) {
      for (const own of ownOrigins) {
        const moved = replaceOrigin(absolute, own, this.origins.get(service)!);
        if (moved) return moved;
      }
    }
    return value;
  }
}

function replaceOrigin(url: string, from: string, to: string): string | undefined {
  const rest = url.slice(from.length);
  return url.slice(0, from.length).toLowerCase() === from && /^($|[/?#])/.test(rest) ? to + rest : undefined;
}
