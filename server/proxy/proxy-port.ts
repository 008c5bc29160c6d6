import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { HoldframeError } from '../model/errors.js';
import { hostTest } from '../model/match/values.js';
import type { Certificate } from './certificate.js';
import type { Listeners } from './listeners.js';
import { listen, type Port } from './port.js';
import type { Destination } from './routes.js';
import type { Sender } from './sender.js';
import type { Client } from './transport/client.js';
import { endTls, join, openTunnel } from './transport/connect.js';
import { createHttp1Server, Http1Client } from './transport/http1.js';
import { serveHttp2 } from './transport/http2.js';
import { passThrough } from './transport/passthrough.js';
import { RequestRelay } from './transport/request.js';
import type { DialOptions } from './upstream/dial.js';
import { RealServers } from './upstream/server.js';

export interface ProxyOptions extends Pick<DialOptions, 'proxy' | 'ignoreHTTPSErrors'> {
  /** What the browser's flags and environment say. Playwright's `request` follows neither. */
  ofBrowser?: Pick<DialOptions, 'proxy' | 'hostRules'>;
  /** Refuses all hosts but these, the app and its services. `*` stands for any part of a name. */
  allowedHosts?: string[];
}

/** What the ports of one worker have in common. */
export interface Shared {
  certificate: Certificate;
  identify(socket: Socket): Promise<Sender>;
  listeners?: Listeners;
}

const REFUSAL =
  'HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n' +
  "This is holdframe's proxy. It serves only the browser of the running test, on this machine.\n";

/** The proxy of one browser context. All that its pages and workers send comes in here, and nothing else may. */
export class ProxyPort {
  private readonly http1 = createHttp1Server((client) => this.onRequest(client));
  private readonly servers: RealServers;
  private readonly serversOfTest: RealServers;
  private allowed?: ((origin: string) => boolean)[];
  private readonly senders = new WeakMap<Socket, Promise<Sender>>();
  private readonly tunnels = new WeakMap<Socket, { origin: string; sender: Sender }>();
  private readonly unseen = new Set<Socket>();
  private port!: Port;

  constructor(
    private readonly shared: Shared,
    private readonly options: ProxyOptions,
    private readonly onClose: () => void,
  ) {
    this.allowOnly(options.allowedHosts);
    const { ofBrowser, proxy = ofBrowser?.proxy } = options;
    this.servers = new RealServers({ ...options, ...ofBrowser, proxy });
    this.serversOfTest = new RealServers(options);
    this.http1.on('connect', (request: IncomingMessage, socket: Socket, head: Buffer) => {
      // The client reports a tunnel that fails as its request's error.
      socket.on('error', () => {});
      this.onConnect(request, socket, head).catch(() => socket.destroy());
    });
  }

  /** For a context's `proxy` option. */
  get server(): string {
    return this.port.origin;
  }

  async listen(): Promise<void> {
    this.port = await listen(this.http1);
  }

  /** For the requests from now on. With no list, every host is allowed. */
  allowOnly(hosts: string[] | undefined): void {
    if (
      hosts !== undefined &&
      !(Array.isArray(hosts) && hosts.every((one) => typeof one === 'string' && !one.includes('/')))
    ) {
      throw new HoldframeError("`allowedHosts` must be a list of hosts, such as ['localhost', '*.example.com'].");
    }
    this.allowed = hosts?.map(hostTest);
  }

  /** A tunnel that was opened while no app was served would carry the next test's requests past its barriers. */
  closeUnseen(): void {
    for (const socket of this.unseen) socket.destroy();
    this.unseen.clear();
  }

  async close(): Promise<void> {
    this.onClose();
    const closed = this.port.close();
    this.servers.close();
    this.serversOfTest.close();
    await closed;
  }

  /** Browsers ask for plain http by its full URL. Playwright's `request` always opens a tunnel. */
  private onRequest(client: Http1Client): void {
    const { socket } = client;
    const tunnel = this.tunnels.get(socket);
    if (tunnel) return this.take(client, tunnel.origin, tunnel.sender);
    const [, address = '', path = ''] = /^(http:\/\/[^/?#]+)(.*)/i.exec(client.url) ?? [];
    const origin = URL.parse(address)?.origin;
    if (!origin) return void socket.end(REFUSAL);
    client.url = path.startsWith('/') ? path : `/${path}`;
    if (this.isLocalService(origin)) return this.take(client, origin, 'browser');
    void this.senderOf(socket).then((sender) => {
      if (sender !== 'browser') socket.end(REFUSAL);
      else if (!socket.destroyed) this.take(client, origin, sender);
    });
  }

  private async onConnect({ url, headers }: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    const origins = { https: new URL(`https://${url}`).origin, http: new URL(`http://${url}`).origin };
    const local = Object.values(origins).filter((origin) => this.isLocalService(origin));
    // A browser names itself here, and Playwright's `request` does not.
    let sender: Sender = local.length === 0 ? await this.senderOf(socket) : headers['user-agent'] ? 'browser' : 'test';
    if (!sender) return void socket.end(REFUSAL);
    const speaks = await openTunnel(
      socket.on('end', () => this.tunnels.has(socket) || socket.end()),
      head,
    );
    const origin = origins[speaks === 'http' ? 'http' : 'https'];
    if (local.length > 0 && !local.includes(origin)) sender = await this.senderOf(socket);
    if (!sender) return void socket.destroy();
    if (speaks === 'http') return this.serveHttp1(socket, origin, sender);

    const destination = this.destinationOf(origin, sender);
    // Playwright's `request` does not trust the gateway's certificate, so it gets the server's own.
    const trusts = sender === 'browser' || this.options.ignoreHTTPSErrors;
    if (speaks === 'other' || !trusts || !this.isSeen(origin, sender)) {
      if (sender === 'browser' && speaks === 'https') this.unseen.add(socket);
      return join(socket, await destination.server().dialer.tunnel());
    }
    // A host that is refused gets HTTP/1.1, so that its request is journalled with the reason.
    const offered = (async () => destination.server().http2.isOffered())().catch(() => false);
    const secure = await endTls(socket, await this.shared.certificate.context(), await offered);
    if (secure.alpnProtocol === 'h2') serveHttp2(secure, (client) => this.take(client, origin, sender));
    else this.serveHttp1(secure, origin, sender);
  }

  private serveHttp1(socket: Socket, origin: string, sender: Sender): void {
    this.tunnels.set(socket, { origin, sender });
    this.http1.emit('connection', socket);
    socket.resume();
  }

  private take(client: Client, origin: string, sender: Sender): void {
    const destination = this.destinationOf(origin, sender);
    const fromBrowser = sender === 'browser';
    delete client.headers['proxy-connection'];
    if (this.isSeen(origin, sender)) {
      return new RequestRelay(this.shared.listeners!, client, destination, { fromBrowser, proxyPort: this }).start();
    }
    if (client instanceof Http1Client && (!destination.foreign || this.allows(origin)))
      passThrough(client, destination.server());
    else client.fail(fromBrowser);
  }

  /** A test's own calls are seen only at the addresses that the page is given, so `backend.url()` leads past the gateway. */
  private isSeen(origin: string, sender: Sender): boolean {
    const routes = this.shared.listeners?.routes;
    return routes !== undefined && (sender === 'browser' || routes.publicAt(origin) !== undefined);
  }

  private destinationOf(origin: string, sender: Sender): Destination {
    const { servers } = this;
    const routes = this.shared.listeners?.routes;
    const service = routes?.serviceAt(origin);
    if (service) return routes!.destination(service, { origin, servers, hasJar: true });
    const target = new URL(origin);
    return {
      // With a dot or a port, it cannot be taken for a service's name.
      service: /[.:]/.test(target.host) ? target.host : `${target.host}:${target.protocol === 'https:' ? 443 : 80}`,
      origin,
      foreign: true,
      server: () => {
        if (!this.allows(origin)) throw new Error(`${target.host} is not in \`allowedHosts\``);
        return (sender === 'test' ? this.serversOfTest : servers).at(target);
      },
      toServer: (_, value) => value,
      toClient: (_, value) => value,
    };
  }

  private allows(origin: string): boolean {
    return this.allowed?.some((test) => test(origin)) ?? true;
  }

  /** Any program could reach it anyway, so the most common requests are spared the question of who sent them. */
  private isLocalService(origin: string): boolean {
    const routes = this.shared.listeners?.routes;
    const service = routes?.serviceAt(origin);
    return service !== undefined && routes!.isLocal(service);
  }

  private senderOf(socket: Socket): Promise<Sender> {
    if (!this.senders.has(socket))
      this.senders.set(
        socket,
        this.shared.identify(socket).catch(() => undefined),
      );
    return this.senders.get(socket)!;
  }
}
