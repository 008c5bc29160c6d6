import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { HoldframeError, messageOf } from '../model/errors.js';

export interface Port {
  origin: string;
  /** Ends its connections too. */
  close(): Promise<unknown>;
}

/** Listens on loopback only: at `port`, or at a free one. */
export async function listen(server: Server, port = 0): Promise<Port> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  try {
    await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');
  } catch (error) {
    throw new HoldframeError(
      `The gateway cannot listen on port ${port}: ${messageOf(error)}. Choose another \`gatewayPort\`.`,
    );
  }
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
