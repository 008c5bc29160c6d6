import { once } from 'node:events';
import http from 'node:http';
import net, { type Socket } from 'node:net';
import tls, { type TLSSocket } from 'node:tls';
import { addressOf } from '../origins.js';
import { mappedAddress, proxyFor, type ProxySetting } from './detours.js';

export interface DialOptions {
  ignoreHTTPSErrors?: boolean;
  /** The user's own proxy, through which the server is reached. */
  proxy?: ProxySetting;
  /** The value of Chromium's `--host-resolver-rules`. */
  hostRules?: string;
  /** The name that its certificate must have. Default: its host. */
  servername?: string;
}

/** Opens the connections to one real server, and can close them all. */
export class Dialer {
  readonly proxy: URL | undefined;
  /** For the user's proxy. */
  readonly proxyHeaders: Record<string, string> = {};
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly target: URL,
    private readonly options: DialOptions,
  ) {
    const { username, password = '' } = options.proxy ?? {};
    this.proxy = proxyFor(target, options.proxy);
    if (username)
      this.proxyHeaders['Proxy-Authorization'] = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  }

  /** With TLS where the address asks for it. `protocols` are offered by ALPN. */
  async connect(protocols?: string[]): Promise<Socket & { alpnProtocol?: unknown }> {
    const socket = await this.tunnel();
    if (this.target.protocol !== 'https:') return socket;
    return this.secure(socket, this.options.servername ?? this.target.hostname, protocols);
  }

  /** A bare connection to the server. */
  async tunnel(): Promise<Socket> {
    const { proxy, target } = this;
    if (!proxy) return this.direct(target);
    const destination = addressOf(target);
    const socket = await this.toProxy();
    if (proxy.protocol.startsWith('socks')) {
      const { SocksClient } = await import('socks');
      const type = proxy.protocol.startsWith('socks4') ? 4 : 5;
      const options = { proxy: { ...addressOf(proxy), type }, command: 'connect', destination } as const;
      return (await SocksClient.createConnection({ ...options, existing_socket: socket })).socket;
    }
    const path = `${target.hostname}:${destination.port}`;
    const headers = { Host: path, ...this.proxyHeaders };
    const request = http.request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
    const [{ statusCode }] = (await once(request, 'connect')) as [http.IncomingMessage];
    if (statusCode === 200) return socket;
    socket.destroy();
    throw new Error(`the proxy at ${proxy.host} answered ${statusCode}`);
  }

  async toProxy(): Promise<Socket> {
    const proxy = this.proxy!;
    const socket = await this.direct(proxy);
    return proxy.protocol === 'https:' ? this.secure(socket, proxy.hostname) : socket;
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy(new Error('the gateway has closed'));
  }

  private async direct(url: URL): Promise<Socket> {
    const { host, port } = mappedAddress(url, this.options.hostRules);
    // Browsers take every name under localhost for this machine. Not every resolver does.
    const address = { host: host.endsWith('.localhost') ? 'localhost' : host, port };
    return this.ready(net.connect({ ...address, noDelay: true, autoSelectFamily: true }), 'connect');
  }

  private async secure(plain: Socket, name: string, ALPNProtocols?: string[]): Promise<TLSSocket> {
    const host = name.replace(/^\[|\]$/g, '');
    const trust = {
      host,
      servername: net.isIP(host) ? undefined : host,
      rejectUnauthorized: !this.options.ignoreHTTPSErrors,
    };
    const socket = tls.connect({ socket: plain, ALPNProtocols, ...trust });
    return this.ready(socket, 'secureConnect').catch((error: Error) => {
      if (!socket.authorizationError) throw error;
      const remedy = 'Name its authority in NODE_EXTRA_CA_CERTS, or set `ignoreHTTPSErrors`.';
      throw new Error(`the certificate of ${name} is not trusted (${error.message}). ${remedy}`);
    });
  }

  private async ready<T extends Socket>(socket: T, event: string): Promise<T> {
    this.sockets.add(socket);
    // Every error is followed by `close`, which is where a lost connection is handled.
    socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
    await once(socket, event).catch((error: Error) =>
      Promise.reject(error instanceof AggregateError ? error.errors[0] : error),
    );
    return socket;
  }
}
