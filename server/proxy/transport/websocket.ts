import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { formatOf } from '../../framing/formats.js';
import { QueueHold } from '../../session/barriers/hold.js';
import type { Answer, CutSide, Exchange, Link } from '../../model/exchange.js';
import { Piece } from '../../session/queue/piece.js';
import type { FrameQueue } from '../../session/queue/queue.js';
import type { Session } from '../../session/session.js';
import { rawHead, type Reply } from './reply.js';
import { SocketFlow } from './socket-flow.js';
import { closePayload, OPCODES } from './ws-parts.js';

export interface End {
  socket: Socket;
  /** What was read past the handshake. */
  head: Buffer;
}

/**
 * A WebSocket whose server has agreed. The handshake passes as it is, so the two ends choose the subprotocol and
 * the extensions themselves.
 */
export class WebSocketRelay implements Link {
  readonly queues: FrameQueue[];
  private readonly down: SocketFlow;
  private readonly up: SocketFlow;

  constructor(
    private readonly session: Session,
    readonly exchange: Exchange,
    /** For an answer in the handshake's place. */
    private readonly reply: Reply,
    private readonly client: End,
    private readonly server: End,
  ) {
    this.down = new SocketFlow(session, exchange, 'server', server.socket, client.socket);
    this.up = new SocketFlow(session, exchange, 'client', client.socket, server.socket);
    this.queues = [this.down.queue, this.up.queue];
  }

  start({ statusMessage = '', rawHeaders, headers }: IncomingMessage): void {
    const { session, exchange, down, up, client, server } = this;
    Object.assign(exchange, { link: this, status: 101, responseHeaders: headers });
    exchange.format = formatOf(exchange, session.host.formats);
    client.socket.on('close', () => {
      exchange.aborted = !exchange.responseBody.complete;
      down.queue.close();
      session.closed(exchange);
    });
    const head = Piece.ofAct(() => {
      down.send(Buffer.from(rawHead(101, statusMessage, rawHeaders), 'latin1'));
      exchange.sent.head = true;
      session.progressed(exchange);
    });
    down.queue.add(head);
    session.barriers.offer('response', exchange, () => new QueueHold(down.queue, head, session.now()));
    down.queue.pump();
    const deflate = headers['sec-websocket-extensions']?.includes('permessage-deflate') ?? false;
    down.start(server.head, deflate);
    up.start(client.head, deflate);
  }

  cut(side: CutSide): void {
    const { down, up, server, session } = this;
    down.queue.close();
    up.queue.close();
    if (side === 'server') session.atEnd(() => this.cut('both'));
    else {
      this.exchange.aborted = true;
      down.hangUp();
    }
    if (side === 'client') session.atEnd(() => server.socket.destroy());
    else up.hangUp();
  }

  end(): void {
    for (const flow of [this.down, this.up]) {
      flow.queue.close();
      flow.sendControl(OPCODES.close, closePayload(1000));
      flow.hangUp();
    }
  }

  answer(answer: Answer): void {
    for (const queue of this.queues) queue.close();
    this.server.socket.destroy();
    this.reply.answer(answer);
  }

  stall(): () => void {
    const resumes = this.queues.map((queue) => queue.stall());
    return () => resumes.forEach((resume) => resume());
  }

  async flushed(): Promise<void> {
    await Promise.all([this.down.flushed(), this.up.flushed()]);
  }
}
