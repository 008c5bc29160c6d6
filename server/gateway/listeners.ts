export interface Upstream {
  /** The origin to forward to, such as `http://127.0.0.1:4000`. */
  url: string;
  /** It has an address of its own (a `url` app), so Host, Origin, redirects and cookie domains are rewritten. */
  deployment: boolean;
  ignoreHTTPSErrors?: boolean;
}

/** The gateway's loopback ports: one for the app, one for each service, and one for points. */
export declare class Listeners {
  /** Opens a service's public port (a free one by default) and returns its origin. The app's name is `'app'`. */
  open(service: string, port?: number): Promise<string>;
  /** The value for `HOLDFRAME_POINTS`. */
  openPoints(): Promise<string>;
  /** Until this is called, and while the upstream is down, clients get network errors. */
  forward(service: string, upstream: Upstream): void;
  /** Forgets idle upstream sockets. They are dead after a stop. */
  dropPool(service: string): void;
  close(): Promise<void>;
}
