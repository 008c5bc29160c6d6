import type { Writable } from 'node:stream';
import { rawOf } from '../headers.js';
import type { CallListener, Outgoing } from './call.js';
import { Dialer, type DialOptions } from './dial.js';
import { Http1Pool } from './http1.js';
import { Http2Connection } from './http2.js';

/** One real server, and the gateway's connections to it. */
export class RealServer {
  readonly dialer: Dialer;
  readonly http1 = new Http1Pool(() => this.dialer.connect());
  readonly http2: Http2Connection;
  /** To the user's proxy, which is asked for plain http by the full URL: many refuse a tunnel to port 80. */
  private readonly proxied?: Http1Pool;

  constructor(
    readonly target: URL,
    options: DialOptions,
  ) {
    const dialer = (this.dialer = new Dialer(target, options));
    this.http2 = new Http2Connection(target, dialer);
    if (target.protocol === 'http:' && dialer.proxy?.protocol.startsWith('http')) {
      this.proxied = new Http1Pool(() => dialer.toProxy());
    }
  }

  /** In the protocol that its client spoke. */
  call(request: Outgoing, listener: CallListener): Writable {
    if (request.http2) return this.http2.call(request, listener);
    const { pool, url, headers } = this.http1Way(request);
    return pool.call({ ...request, url, rawHeaders: [...request.rawHeaders, ...rawOf(headers)] }, listener);
  }

  /** The connections that take an HTTP/1.1 request, what to ask for there, and the headers to add. */
  http1Way({ url, upgrades }: Pick<Outgoing, 'url' | 'upgrades'>): {
    pool: Http1Pool;
    url: string;
    headers: Record<string, string>;
  } {
    if (!this.proxied || upgrades) return { pool: this.http1, url, headers: {} };
    return { pool: this.proxied, url: this.target.origin + url, headers: this.dialer.proxyHeaders };
  }

  dropIdle(): void {
    this.http1.dropIdle();
    this.proxied?.dropIdle();
  }
}

/** The real servers that are reached with one set of options. */
export class RealServers {
  private readonly servers = new Map<string, RealServer>();

  constructor(private readonly options: DialOptions) {}

  at(target: URL, overrides: DialOptions = {}): RealServer {
    const key = `${target.origin} ${overrides.ignoreHTTPSErrors}`;
    if (!this.servers.has(key)) this.servers.set(key, new RealServer(target, { ...this.options, ...overrides }));
    return this.servers.get(key)!;
  }

  close(): void {
    for (const { dialer } of this.servers.values()) dialer.close();
  }
}
