import { CookieScopes, LOCAL } from './cookies.js';
import type { Rewrite } from './headers.js';
import { canonical, isLoopback, replaceOrigin, spellingsOf } from './origins.js';
import { RealServers, type RealServer } from './upstream/server.js';

export interface Upstream {
  /** The origin to forward to, such as `http://127.0.0.1:4000`. */
  url: string;
  /** It has an address of its own (a `url` app), and expects to be asked by that. */
  deployment: boolean;
  /** The address at which the page asks for it through the forward proxy, such as `http://localhost:3000`. */
  origin?: string;
  ignoreHTTPSErrors?: boolean;
}

/** Where one request goes, and what becomes of its headers on the way. */
export interface Destination {
  readonly service: string;
  /** As the client addressed it. */
  readonly origin: string;
  /** It is not the app or a service. */
  readonly foreign?: boolean;
  /** Throws where there is none to be reached. */
  server(): RealServer;
  toServer: Rewrite;
  toClient: Rewrite;
}

/** How a request came to the gateway. */
export interface Way {
  origin: string;
  /** Its client keeps cookies by host, as a browser does. */
  hasJar: boolean;
  /** The connections of the browser context that sent it. */
  servers?: RealServers;
}

interface Route extends Upstream {
  target: URL;
}

/** The way from each service's name and addresses to its server. */
export class Routes {
  /** The public origin of the app and of each service. */
  readonly origins = new Map<string, string>();
  readonly cookies = new CookieScopes();
  private readonly routes = new Map<string, Route>();
  private readonly servers = new RealServers({});

  set(service: string, upstream: Upstream): void {
    this.routes.set(service, { ...upstream, target: new URL(upstream.url) });
    if (upstream.origin && !this.origins.has(service)) this.origins.set(service, upstream.origin);
    this.dropIdle(service);
  }

  dropIdle(service: string): void {
    const route = this.routes.get(service);
    if (route) this.serverOf(route).dropIdle();
  }

  /** The service that the page is meant to ask for at this origin. */
  publicAt(origin: string): string | undefined {
    const wanted = canonical(origin);
    for (const [service, one] of this.origins) if (canonical(one) === wanted) return service;
    for (const [service, route] of this.routes) if (route.origin && canonical(route.origin) === wanted) return service;
    return undefined;
  }

  /** Also the service whose server listens there, for a page that has that address built in. */
  serviceAt(origin: string): string | undefined {
    const own = ([, { target }]: [string, Route]): boolean => canonical(target.origin) === canonical(origin);
    return this.publicAt(origin) ?? [...this.routes].find(own)?.[0];
  }

  /** Any program on this machine could reach it without the gateway's help. */
  isLocal(service: string): boolean {
    const route = this.routes.get(service);
    return !route || isLoopback(route.target);
  }

  destination(service: string, way: Way): Destination {
    const route = (): Route => {
      if (!this.routes.has(service)) throw new Error('its server has not started');
      return this.routes.get(service)!;
    };
    return {
      service,
      origin: way.origin,
      server: () => this.serverOf(route(), way),
      toServer: (name, value) => (TO_SERVER.test(name) ? this.toServer(route(), way, name, value) : value),
      toClient: (name, value) => (TO_CLIENT.test(name) ? this.toClient(route(), way, name, value) : value),
    };
  }

  close(): void {
    this.servers.close();
  }

  /** A context has its own say on certificates and proxies, but no proxy could reach a process that was started here. */
  private serverOf({ target, deployment, origin, ignoreHTTPSErrors }: Route, way?: Way): RealServer {
    const isOwn = !deployment && isLoopback(target);
    const servers = (isOwn && target.protocol === 'http:' ? undefined : way?.servers) ?? this.servers;
    const local = deployment
      ? {}
      : { proxy: undefined, ...(isOwn && { hostRules: undefined }), servername: origin && new URL(origin).hostname };
    return servers.at(target, { ...local, ...(ignoreHTTPSErrors && { ignoreHTTPSErrors }) });
  }

  private toServer(route: Route, way: Way, name: string, value: string): string | undefined {
    if (name === 'cookie')
      return this.sharesJar(route, way) ? this.cookies.filter(hostOf(route), value, way.servers) : value;
    if (!route.deployment || !isMoved(route, way)) return value;
    if (name === 'host') return route.target.host;
    for (const [service, other] of this.routes) {
      const moved =
        other.deployment && replaceOrigin(value, this.origins.get(service) ?? other.url, other.target.origin);
      if (moved) return moved;
    }
    return value;
  }

  /** A redirect to a server's own address would take the page away from the one that it was given. */
  private toClient(route: Route, way: Way, name: string, value: string): string {
    if (name === 'set-cookie' && this.sharesJar(route, way)) this.cookies.note(hostOf(route), value, way.servers);
    if (!isMoved(route, way)) return value;
    if (name !== 'location' && !route.deployment) return value;
    if (name === 'set-cookie') return value.replace(/;\s*domain\s*=[^;]*/gi, '');
    const absolute = value.startsWith('//') ? route.target.protocol + value : value;
    for (const [service, { target, origin = this.origins.get(service) }] of this.routes) {
      if (!origin || canonical(origin) === canonical(target.origin)) continue;
      for (const own of spellingsOf(target)) {
        const moved = replaceOrigin(absolute, own, origin);
        if (moved) return moved;
      }
    }
    return value;
  }

  /** Whether the client takes servers on different hosts for one, since it asks for them all at the gateway's ports. */
  private sharesJar(route: Route, way: Way): boolean {
    const shared = way.hasJar && !route.origin && (isMoved(route, way) || way.origin.startsWith('http://127.0.0.1:'));
    return shared && [...this.routes.values()].some(({ deployment }) => deployment);
  }
}

const TO_SERVER = /^(host|origin|referer|cookie)$/;
const TO_CLIENT = /^(location|set-cookie|access-control-allow-origin)$/;

/** The client did not ask at the server's own address. */
const isMoved = ({ target }: Route, { origin }: Way): boolean => canonical(origin) !== canonical(target.origin);

const hostOf = ({ deployment, target }: Route): string => (deployment ? target.hostname : LOCAL);
