import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { ForwardProxy } from '../../server/proxy/forward-proxy.js';
import type { ProxyOptions } from '../../server/proxy/proxy-port.js';
import type { senderOf } from '../../server/proxy/sender.js';
import { Client, createRig, type RigOptions } from './rig.js';

/** Starts a server for the length of the test, and returns its port. */
export async function portOf(server: Server) {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return (server.address() as AddressInfo).port;
}

/** A server that answers with the host and path that it was asked for. */
export async function otherHost(name = 'localhost') {
  const asked: http.IncomingMessage[] = [];
  const server = http.createServer((request, response) => {
    asked.push(request);
    response.end(`${request.headers.host}${request.url}`);
  });
  const host = `${name}:${await portOf(server)}`;
  return { server, asked, host, origin: `http://${host}` };
}

/** The rig behind a forward proxy. Unless `identify` says otherwise, the test's own connections count as a browser's. */
export async function createProxyRig(
  options: RigOptions & ProxyOptions = {},
  identify: typeof senderOf = async () => 'browser',
) {
  const rig = await createRig(options);
  const proxy = new ForwardProxy(identify);
  onTestFinished(() => proxy.close());
  proxy.serve(rig.listeners);
  const port = await proxy.open(options);
  return {
    ...rig,
    proxy,
    port,
    /** Asks for plain http as a browser does. */
    ask: (url: string, { headers, ...rest }: ConstructorParameters<typeof Client>[1] = {}) =>
      new Client(port.server, { ...rest, path: url, headers: { Host: new URL(url).host, ...(headers as object) } }),
    tunnel: async (path: string) => {
      const request = http.request(port.server, { method: 'CONNECT', path, headers: { 'User-Agent': 'A browser' } });
      return (await once(request.end(), 'connect'))[1] as Socket;
    },
  };
}
