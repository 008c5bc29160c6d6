import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import type { Stream } from 'node:stream';
import util from 'node:util';
import type HttpProxy from 'http-proxy';
import { TAB_MARK } from '../../model/exchange.js';
import { headerToServer, type Route, type Routes } from '../routes.js';

/** Above any server's own, so that it is the server that refuses. */
export const MAX_HEADER_BYTES = 256 * 1024;

let proxy: HttpProxy | undefined;

/** http-proxy takes `util._extend` as it loads, and that prints a deprecation warning from Node 22 on. */
function loadProxy(): HttpProxy {
  const original = Object.getOwnPropertyDescriptor(util, '_extend');
  Object.defineProperty(util, '_extend', { value: Object.assign, configurable: true });
  try {
    return (createRequire(import.meta.url)('http-proxy') as typeof HttpProxy).createProxyServer();
  } finally {
    if (original) Object.defineProperty(util, '_extend', original);
  }
}

// http-proxy gets stand-ins, and hands over the outgoing request before any of it is sent. Left to itself it
// collapses `//` in paths, adds Content-Length to DELETE, lowercases header names and loses held frames in `pipe`.
const BLANK_REQUEST = { method: 'GET', url: '/', headers: {}, socket: {}, on: () => {} } as unknown as IncomingMessage;
const NO_RESPONSE = { finished: true } as ServerResponse;

/** Starts the same request to the route's server. The caller writes its body and handles all its events. */
export function openUpstream(routes: Routes, route: Route, request: IncomingMessage, fresh: boolean): ClientRequest {
  const { protocol, hostname, port } = route.target;
  let outgoing!: ClientRequest;
  const options = {
    target: { protocol, hostname: hostname.replace(/^\[|\]$/g, ''), port },
    method: request.method,
    agent: route.agent,
    secure: !route.upstream.ignoreHTTPSErrors,
    selfHandleResponse: true,
    buffer: { pipe: (made: ClientRequest) => (outgoing = made) } as unknown as Stream,
  };
  if (fresh) route.dropPool();
  (proxy ??= loadProxy()).web(BLANK_REQUEST, NO_RESPONSE, options, () => {});

  // Browsers take responses that Node's strict parser refuses.
  Object.assign(outgoing, { path: request.url, maxHeaderSize: MAX_HEADER_BYTES, insecureHTTPParser: true });
  const { rawHeaders, headers } = request;
  if (headers.host !== undefined) outgoing.removeHeader('host');
  // An offer of HTTP/2, which Java's client always makes, is declined: the gateway could not frame what follows.
  const declined = headers.upgrade === 'h2c' ? /^(upgrade|http2-settings|connection)$/i : undefined;
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index]!;
    const value = rawHeaders[index + 1]!;
    if ((name === 'via' && value.startsWith(TAB_MARK)) || declined?.test(name)) continue;
    outgoing.appendHeader(name, headerToServer(routes, route, name, value));
  }
  if (!hasBody(request) && headers['content-length'] === undefined) outgoing.useChunkedEncodingByDefault = false;
  return outgoing;
}

export function hasBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
}
