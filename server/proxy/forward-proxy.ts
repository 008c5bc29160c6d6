import { Certificate } from './certificate.js';
import type { Listeners } from './listeners.js';
import { ProxyPort, type ProxyOptions, type Shared } from './proxy-port.js';
import { senderOf } from './sender.js';

/** The browser's proxy. It lasts for a worker, and has a port for each browser context. */
export class ForwardProxy {
  private readonly shared: Shared;
  private readonly ports = new Set<ProxyPort>();

  constructor(identify = senderOf) {
    this.shared = { certificate: new Certificate(), identify };
  }

  /** What makes Chromium, and only that one, trust the gateway. */
  get launchArgs(): string[] {
    return [this.shared.certificate.chromiumFlag];
  }

  /** Sends what comes from now on to this app's routes and session. With none, traffic passes unseen. */
  serve(listeners: Listeners | undefined): void {
    this.shared.listeners = listeners;
    if (!listeners) return;
    listeners.proxyPorts = this.ports;
    for (const port of this.ports) port.closeUnseen();
  }

  async open(options: ProxyOptions = {}): Promise<ProxyPort> {
    const port: ProxyPort = new ProxyPort(this.shared, options, () => this.ports.delete(port));
    await port.listen();
    this.ports.add(port);
    return port;
  }

  async close(): Promise<void> {
    await Promise.all([...this.ports].map((port) => port.close()));
  }
}
