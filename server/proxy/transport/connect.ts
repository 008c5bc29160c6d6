import { once } from 'node:events';
import type { Socket } from 'node:net';
import { TLSSocket, type SecureContext } from 'node:tls';

const TLS_HANDSHAKE = 0x16;

/** Agrees to a CONNECT, and tells by its first byte what the client speaks in the tunnel. */
export async function openTunnel(socket: Socket, head: Buffer): Promise<'https' | 'http' | 'other'> {
  socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
  const first =
    head.length > 0
      ? head
      : await new Promise<Buffer>((resolve) =>
          socket.once('data', (bytes: Buffer) => {
            socket.pause();
            resolve(bytes);
          }),
        );
  socket.unshift(first);
  return first[0] === TLS_HANDSHAKE ? 'https' : /[A-Z]/.test(first.toString('latin1', 0, 1)) ? 'http' : 'other';
}

/** Ends the client's TLS at the gateway. */
export async function endTls(socket: Socket, secureContext: SecureContext, http2: boolean): Promise<TLSSocket> {
  const ALPNProtocols = http2 ? ['h2', 'http/1.1'] : ['http/1.1'];
  const secure = new TLSSocket(socket, { isServer: true, secureContext, ALPNProtocols });
  await once(
    secure.on('error', () => secure.destroy()),
    'secure',
  );
  return secure;
}

/** Joins two connections, whatever they carry. */
export function join(client: Socket, server: Socket): void {
  if (client.destroyed) return void server.destroy();
  client.on('close', () => server.destroySoon()).pipe(server);
  server.on('close', () => client.destroySoon()).pipe(client);
}
