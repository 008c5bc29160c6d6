// One contender in front of the origin, in a process of its own. It loads only its own code.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import net from 'node:net';
import { resolve } from 'node:path';
import tls from 'node:tls';
import type { Listeners } from '../../server/proxy/listeners.js';

export type Name = keyof typeof CONTENDERS;

export interface Usage {
  rssMb: number;
  /** Heap and buffers after a full collection. */
  retainedMb: number;
}

/** Its own types are not installed when the project is type-checked. */
interface Mockttp {
  getLocal(): {
    port: number;
    start(): Promise<void>;
    forAnyRequest(): { always(): { thenForwardTo(origin: string): Promise<unknown> } };
  };
}

const CONTENDERS = { holdframe, proxy, pipe, 'TLS pipe': tlsPipe, mockttp };

async function holdframe(origin: string): Promise<string> {
  return (await gateway(origin)).url;
}

/** The address of a proxy port, and in its fragment the origin to ask it for. */
async function proxy(origin: string): Promise<string> {
  const { ForwardProxy } = await import('../../server/proxy/forward-proxy.js');
  const forward = new ForwardProxy();
  forward.serve((await gateway(origin)).listeners);
  return `${(await forward.open({ ignoreHTTPSErrors: true })).server}#${origin}`;
}

/** With its journal and timeline on, and a barrier armed on every stream that no frame matches. */
async function gateway(origin: string): Promise<{ url: string; listeners: Listeners }> {
  const { Listeners } = await import('../../server/proxy/listeners.js');
  const { createGateway } = await import('../../server/session/gateway.js');
  const { noHost } = await import('../../server/session/hooks.js');
  const listeners = new Listeners();
  const url = await listeners.open('app');
  listeners.forward('app', { url: origin, deployment: false });
  listeners.session.begin({
    ...noHost(),
    abort: (error) => {
      throw error;
    },
  });
  const match = process.argv[4] === 'json' ? { json: { type: 'done' } } : { event: 'done' };
  createGateway(listeners.session, url).holdFrame({ url: '/**', ...match });
  return { url, listeners };
}

/** It ends TLS on both sides, as the gateway does, and reads nothing. */
async function tlsPipe(origin: string): Promise<string> {
  const { certificateFor } = await import('../../tests/support/certificate.js');
  const both = { ALPNProtocols: ['h2', 'http/1.1'], rejectUnauthorized: false, noDelay: true };
  const server = tls.createServer({ ...both, ...(await certificateFor('localhost')) }, (client) => {
    const upstream = tls.connect({
      ...both,
      ALPNProtocols: [client.alpnProtocol || 'http/1.1'],
      port: Number(new URL(origin).port),
      host: '127.0.0.1',
    });
    client.on('error', () => upstream.destroy()).pipe(upstream);
    upstream.on('error', () => client.destroy()).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `https://127.0.0.1:${(server.address() as net.AddressInfo).port}`;
}

async function pipe(origin: string): Promise<string> {
  const server = net.createServer({ noDelay: true }, (client) => {
    const upstream = net.connect({ port: Number(new URL(origin).port), host: '127.0.0.1', noDelay: true });
    client.on('error', () => upstream.destroy()).pipe(upstream);
    upstream.on('error', () => client.destroy()).pipe(client);
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return `http://127.0.0.1:${(server.address() as net.AddressInfo).port}`;
}

async function mockttp(origin: string): Promise<string> {
  // It logs a line for every stream that a client closes.
  console.error = () => {};
  const server = (createRequire(resolve('bench/wire/package.json'))('mockttp') as Mockttp).getLocal();
  await server.start();
  await server.forAnyRequest().always().thenForwardTo(origin);
  return `http://127.0.0.1:${server.port}`;
}

process.on('disconnect', () => process.exit());
process.on('message', () => {
  // Buffers are freed by the collection after the one that finds them unused.
  gc!();
  gc!();
  const { rss, heapUsed, external } = process.memoryUsage();
  process.send!({ rssMb: rss / 1e6, retainedMb: (heapUsed + external) / 1e6 } satisfies Usage);
});
process.send!(await CONTENDERS[process.argv[2] as Name](process.argv[3]!));
