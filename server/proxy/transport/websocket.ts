import { formatOf } from '../../framing/formats.js';
import type { Answer, CutSide, Exchange } from '../../model/exchange.js';
import { QueueHold } from '../../session/barriers/hold.js';
import { Piece } from '../../session/queue/piece.js';
import type { FrameQueue, QueuedLink } from '../../session/queue/queue.js';
import type { CurrentSession } from '../../session/session.js';
import { rawHead } from '../headers.js';
import type { Received } from '../upstream/call.js';
import type { End } from './client.js';
import { join } from './connect.js';
import { hangUp } from './http1.js';
import type { Reply } from './reply.js';
import { SocketFlow } from './socket-flow.js';

/** A handshake whose server has agreed. */
interface Agreement {
  current: CurrentSession;
  exchange: Exchange;
  /** For an answer in the handshake's place. */
  reply: Reply;
  answer: Received;
  /** The answer's, for the client. */
  rawHeaders: string[];
  client: End;
  server: End;
}

export function relayUpgraded(agreement: Agreement): void {
  const { exchange, answer, rawHeaders, client, server } = agreement;
  const head = rawHead(101, answer.statusMessage ?? '', rawHeaders);
  Object.assign(exchange, { status: 101, responseHeaders: answer.headers });
  if (answer.headers.upgrade?.toLowerCase() === 'websocket') return new WebSocketRelay(agreement).start(head);
  // Another protocol has no frames that the gateway knows.
  exchange.holds++;
  client.socket.off('end', hangUp).write(Buffer.concat([head, server.head]));
  server.socket.write(client.head);
  join(client.socket, server.socket);
}

/** The handshake passes as it is, so the two ends choose the subprotocol and the extensions themselves. */
class WebSocketRelay implements QueuedLink {
  readonly exchange: Exchange;
  readonly queues: FrameQueue[];
  private readonly down: SocketFlow;
  private readonly up: SocketFlow;

  constructor(private readonly agreement: Agreement) {
    const { current, exchange, client, server } = agreement;
    this.exchange = exchange;
    this.down = new SocketFlow(current, exchange, 'server', server.socket, client.socket);
    this.up = new SocketFlow(current, exchange, 'client', client.socket, server.socket);
    this.queues = [this.down.queue, this.up.queue];
  }

  start(handshake: Buffer): void {
    const { exchange, down, up } = this;
    const { current, answer, client, server } = this.agreement;
    const { session } = current;
    Object.assign(exchange, { link: this, format: formatOf(exchange, session.host.formats) });
    client.socket.on('close', () => {
      exchange.aborted = !exchange.responseBody.complete;
      down.queue.close();
      current.session.closed(exchange);
    });
    const head = Piece.ofAct(() => {
      down.send(handshake);
      exchange.sent.head = true;
      current.session.progressed(exchange);
    });
    down.queue.add(head);
    session.barriers.offer('response', exchange, () => new QueueHold(down.queue, head, session.now()));
    down.queue.pump();
    const deflate = answer.headers['sec-websocket-extensions']?.includes('permessage-deflate') ?? false;
    down.start(server.head, deflate);
    up.start(client.head, deflate);
  }

  cut(side: CutSide): void {
    const { down, up } = this;
    const { current, server } = this.agreement;
    for (const queue of this.queues) queue.close();
    if (side === 'server') current.session.atEnd(() => this.cut('both'));
    else {
      this.exchange.aborted = true;
      down.hangUp();
    }
    if (side === 'client') current.session.atEnd(() => server.socket.destroy());
    else up.hangUp();
  }

  /** Each close frame waits behind what other barriers hold in its direction. */
  end(queue: FrameQueue, piece: Piece): void {
    for (const flow of [this.down, this.up]) {
      if (flow.queue === queue) queue.finishAt(piece, flow.closeCleanly);
      else flow.queue.finish(flow.closeCleanly);
    }
  }

  answer(answer: Answer): void {
    for (const queue of this.queues) queue.close();
    this.agreement.server.socket.destroy();
    this.agreement.reply.answer(answer);
  }

  get serverWaits(): boolean {
    return !this.agreement.server.socket.destroyed;
  }

  stall(backpressure?: boolean): () => void {
    const resumes = this.queues.map((queue) => queue.stall(backpressure));
    return () => resumes.forEach((resume) => resume());
  }

  async flushed(): Promise<void> {
    await Promise.all([this.down.flushed(), this.up.flushed()]);
  }
}
