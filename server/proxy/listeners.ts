import http from 'node:http';
import { LIMITS, type Limits } from '../model/limits.js';
import { Session, type CurrentSession } from '../session/session.js';
import { listen, type Port } from './port.js';
import { Routes, type Upstream } from './routes.js';
import { soundsLikeBrowser } from './transport/head.js';
import { createHttp1Server, PATIENT } from './transport/http1.js';
import { RequestRelay } from './transport/request.js';

/** The gateway's loopback ports: one for the app, one for each service, and one for points. They outlast a test. */
export class Listeners implements CurrentSession {
  /** The running test's, or the next one's. */
  session: Session;
  readonly routes = new Routes();
  /** Those of the forward proxy, while it serves this app. */
  proxyPorts: ReadonlySet<object> = new Set();
  private readonly ports: Port[] = [];

  constructor(limits: Partial<Limits> = {}) {
    this.session = new Session({ ...LIMITS, ...limits }, this.routes.origins);
    this.session.onNext = (next) => (this.session = next);
  }

  /** Opens a service's public port (a free one by default) and returns its origin. The app's name is `'app'`. */
  async open(service: string, port?: number): Promise<string> {
    const server = createHttp1Server((client) => {
      // A browser that is behind the proxy comes in there. Any other is known only by its headers.
      const fromBrowser = this.proxyPorts.size === 0 && soundsLikeBrowser(client.headers);
      const way = { origin: `http://${client.headers.host ?? 'localhost'}`, hasJar: fromBrowser };
      new RequestRelay(this, client, this.routes.destination(service, way), { fromBrowser }).start();
    });
    const origin = await this.listen(server, port);
    this.routes.origins.set(service, origin);
    return origin;
  }

  /** The value for `HOLDFRAME_POINTS`. */
  openPoints(): Promise<string> {
    // Most apps have no points, and express takes longer to load than all the rest of the gateway.
    let app: Promise<http.RequestListener> | undefined;
    const server = http.createServer(PATIENT, (request, response) => {
      app ??= import('./points.js').then(({ pointsApp }) => pointsApp(this));
      void app.then((handle) => handle(request, response));
    });
    return this.listen(server);
  }

  /** Until this is called, and while the upstream is down, clients get network errors. */
  forward(service: string, upstream: Upstream): void {
    this.routes.set(service, upstream);
  }

  /** Forgets idle upstream sockets. They are dead after a stop. */
  dropPool(service: string): void {
    this.routes.dropIdle(service);
  }

  async close(): Promise<void> {
    this.session.end();
    const closed = this.ports.splice(0).map((port) => port.close());
    this.routes.close();
    await Promise.all(closed);
  }

  private async listen(server: http.Server, number?: number): Promise<string> {
    const port = await listen(server, number);
    this.ports.push(port);
    return port.origin;
  }
}
