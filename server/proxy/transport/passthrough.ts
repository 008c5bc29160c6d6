import type { ClientRequest, IncomingHttpHeaders } from 'node:http';
import { createRequire } from 'node:module';
import type { Stream } from 'node:stream';
import util from 'node:util';
import type HttpProxy from 'http-proxy';
import { hopOnly } from '../headers.js';
import type { RealServer } from '../upstream/server.js';
import type { Http1Client } from './http1.js';

let proxy: HttpProxy | undefined;

/**
 * Carries HTTP/1.1 that nothing can hold or frame: a test's own calls past the gateway, and a page's while no app is
 * served. It has no exchange.
 */
export function passThrough({ request, out, url, upgrade, socket }: Http1Client, server: RealServer): void {
  const { pool, url: path, headers } = server.http1Way({ url, upgrades: upgrade !== undefined });
  const options = { target: 'http://unused', agent: pool, headers };
  const fail = (): void => void socket.destroy();
  proxy ??= loadProxy();
  request.url = url;
  if (upgrade) return proxy.ws(request, socket, upgrade.head, options, fail);
  dropOwnHop(request.headers);
  // Left to itself, http-proxy collapses `//` in a path, and leaves the server's side open when the client has gone.
  const pipe = (outgoing: ClientRequest): void => {
    request.pipe(Object.assign(pool.lenient(outgoing), { path }));
    out.on('close', () => out.writableFinished || outgoing.destroy());
  };
  proxy.web(request, out, { ...options, preserveHeaderKeyCase: true, buffer: { pipe } as unknown as Stream }, fail);
}

/** http-proxy passes no trailers on, and Node throws where one is announced for a body that has no chunks. */
function dropOwnHop(headers: IncomingHttpHeaders): void {
  const named = hopOnly(headers.connection);
  for (const name of [...named, 'trailer']) delete headers[name];
  if (named.length > 0) headers.connection = /\bclose\b/i.test(headers.connection ?? '') ? 'close' : 'keep-alive';
}

/** http-proxy takes `util._extend` as it loads, and that prints a deprecation warning from Node 22 on. */
function loadProxy(): HttpProxy {
  const original = Object.getOwnPropertyDescriptor(util, '_extend');
  Object.defineProperty(util, '_extend', { value: Object.assign, configurable: true });
  const library = createRequire(import.meta.url)('http-proxy') as typeof HttpProxy;
  if (original) Object.defineProperty(util, '_extend', original);
  // It keeps the head back until the body starts, and does not pass on the server's death.
  return library.createProxyServer().on('proxyRes', (received, _, response) => {
    dropOwnHop(received.headers);
    received.on('error', () => response.destroy());
    setImmediate(() => response.writableEnded || response.flushHeaders());
  });
}
