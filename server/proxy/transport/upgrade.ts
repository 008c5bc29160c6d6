import { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Session } from '../../session/session.js';
import { rawHead } from './reply.js';
import { RequestRelay } from './request.js';
import type { Routes } from '../routes.js';
import { WebSocketRelay } from './websocket.js';

/** Makes Node treat an offer of HTTP/2 as a plain request, whose body and frames the gateway can read. */
export class PlainUnlessUpgraded extends IncomingMessage {
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade !== 'h2c';
  }

  set upgrade(offers: boolean) {
    this.offersUpgrade = offers;
  }
}

export interface Upgrade {
  service: string;
  request: IncomingMessage;
  socket: Socket;
  head: Buffer;
  /** Told of the socket to the server, which no pool knows of any more. */
  onSocket(socket: Socket): void;
}

/** A handshake is a request like any other until its server agrees. */
export function relayUpgrade(session: Session, routes: Routes, upgrade: Upgrade): void {
  const { service, request, socket, head } = upgrade;
  // Node leaves it half open, and a page that has gone would seem to be there still.
  const hangUp = (): void => void socket.destroy();
  // Every error is followed by `close`, which is where a lost connection is handled.
  socket.on('error', () => {}).on('end', hangUp);
  const response = new ServerResponse(request);
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  response.on('finish', () => socket.destroySoon());

  new RequestRelay(session, routes, {
    service,
    request,
    response,
    onUpgrade({ exchange, reply }, answer, serverSocket, serverHead) {
      upgrade.onSocket(serverSocket);
      if (!exchange.link) return void serverSocket.destroy();
      if (answer.headers.upgrade?.toLowerCase() === 'websocket') {
        const server = { socket: serverSocket, head: serverHead };
        return new WebSocketRelay(session, exchange, reply, { socket, head }, server).start(answer);
      }
      // Another protocol has no frames that the gateway knows.
      socket.off('end', hangUp);
      exchange.status = 101;
      exchange.holds++;
      socket.write(
        Buffer.concat([Buffer.from(rawHead(101, answer.statusMessage ?? '', answer.rawHeaders), 'latin1'), serverHead]),
      );
      serverSocket.write(head);
      socket.on('close', () => serverSocket.destroySoon()).pipe(serverSocket);
      serverSocket.on('close', () => socket.destroySoon()).pipe(socket);
    },
  }).start();
}
