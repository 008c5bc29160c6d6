import { once } from 'node:events';
import net, { type Socket } from 'node:net';
import tls from 'node:tls';

export interface DialOptions {
  ignoreHTTPSErrors?: boolean;
}

/** Opens the connections to one real server, and can close them all. */
export class Dialer {
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly target: URL,
    private readonly options: DialOptions,
  ) {}

  /** With TLS where the address asks for it. */
  async connect(): Promise<Socket> {
    const { target, options } = this;
    const host = target.hostname.replace(/^\[|\]$/g, '');
    const secure = target.protocol === 'https:';
    const port = Number(target.port) || (secure ? 443 : 80);
    const socket = await this.ready(net.connect({ host, port, noDelay: true, autoSelectFamily: true }), 'connect');
    if (!secure) return socket;
    const names = { host, servername: net.isIP(host) ? undefined : host };
    return this.ready(
      tls.connect({ socket, ...names, rejectUnauthorized: !options.ignoreHTTPSErrors }),
      'secureConnect',
    );
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy(new Error('the gateway has closed'));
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
