import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { HoldframeError, messageOf } from '../model/errors.js';
import { LIMITS, type Limits } from '../model/limits.js';
import { RequestRelay } from './transport/request.js';
import { Route, type Routes, type Upstream } from './routes.js';
import { PlainUnlessUpgraded, relayUpgrade } from './transport/upgrade.js';
import { MAX_HEADER_BYTES } from './upstream/http1.js';
import { Session } from '../session/session.js';

const HOST = '127.0.0.1';

/** The gateway's loopback ports: one for the app, one for each service, and one for points. */
export class Listeners {
  readonly session: Session;
  private readonly routes: Routes = new Map();
  private readonly retired: Route[] = [];
  private readonly servers: http.Server[] = [];
  private readonly sockets = new Set<Socket>();

  constructor(limits: Partial<Limits> = {}) {
    this.session = new Session({ ...LIMITS, ...limits });
  }

  /** Opens a service's public port (a free one by default) and returns its origin. The app's name is `'app'`. */
  async open(service: string, port = 0): Promise<string> {
    const { session, routes } = this;
    const relay: http.RequestListener = (request, response) =>
      new RequestRelay(session, routes, { service, request, response }).start();
    const server = createServer(relay);
    // The server answers an `Expect`, not Node.
    server.on('checkContinue', relay).on('checkExpectation', relay);
    server.on('upgrade', (request, socket: Socket, head) =>
      relayUpgrade(session, routes, { service, request, socket, head, onSocket: (other) => this.track(other) }),
    );
    const origin = await this.listen(server, port);
    session.origins.set(service, origin);
    return origin;
  }

  /** The value for `HOLDFRAME_POINTS`. */
  openPoints(): Promise<string> {
    // Most apps have no points, and express takes longer to load than all the rest of the gateway.
    let app: Promise<http.RequestListener> | undefined;
    const server = createServer((request, response) => {
      app ??= import('./points.js').then(({ pointsApp }) => pointsApp(this.session));
      void app.then((handle) => handle(request, response));
    });
    return this.listen(server, 0);
  }

  /** Until this is called, and while the upstream is down, clients get network errors. */
  forward(service: string, upstream: Upstream): void {
    const old = this.routes.get(service);
    old?.dropPool();
    if (old?.upstream.url === upstream.url) return;
    if (old) this.retired.push(old);
    this.routes.set(service, new Route(this.session.origins.get(service)!, upstream));
  }

  /** Forgets idle upstream sockets. They are dead after a stop. */
  dropPool(service: string): void {
    this.routes.get(service)?.dropPool();
  }

  async close(): Promise<void> {
    this.session.end();
    const closed = this.servers.splice(0).map((server) => new Promise((resolve) => server.close(resolve)));
    for (const socket of this.sockets) socket.destroy();
    for (const { agent } of [...this.routes.values(), ...this.retired]) agent.destroy();
    this.routes.clear();
    await Promise.all(closed);
  }

  private async listen(server: http.Server, port: number): Promise<string> {
    server.on('connection', (socket: Socket) => this.track(socket));
    try {
      await once(server.listen({ port, host: HOST, backlog: 4096 }), 'listening');
    } catch (error) {
      throw new HoldframeError(
        `The gateway cannot listen on port ${port}: ${messageOf(error)}. Choose another \`gatewayPort\`.`,
      );
    }
    this.servers.push(server);
    return `http://${HOST}:${(server.address() as AddressInfo).port}`;
  }

  private track(socket: Socket): void {
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket));
  }
}

/** No time-out of Node's may end what a barrier holds, nor close a socket just as a client reuses it. */
function createServer(listener: http.RequestListener): http.Server {
  const options = { requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0, requireHostHeader: false };
  const parsing = { IncomingMessage: PlainUnlessUpgraded, maxHeaderSize: MAX_HEADER_BYTES };
  return http.createServer({ ...options, ...parsing }, listener) as http.Server;
}
