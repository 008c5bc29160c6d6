import type { Writable } from 'node:stream';
import type { CallListener, Outgoing } from './call.js';
import { Dialer, type DialOptions } from './dial.js';
import { Http1Pool } from './http1.js';

/** One real server, and the gateway's connections to it. */
export class RealServer {
  private readonly dialer: Dialer;
  private readonly pool = new Http1Pool(() => this.dialer.connect());

  constructor(target: URL, options: DialOptions) {
    this.dialer = new Dialer(target, options);
  }

  call(request: Outgoing, listener: CallListener): Writable {
    return this.pool.call(request, listener);
  }

  dropIdle(): void {
    this.pool.dropIdle();
  }

  close(): void {
    this.dialer.close();
  }
}
