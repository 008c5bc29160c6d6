import type { Socket } from 'node:net';
import { joined } from '../../model/content.js';
import type { Exchange } from '../../model/exchange.js';
import { Batch } from '../../framing/batch.js';
import { Frame, type Direction } from '../../model/frame.js';
import { Piece } from '../../session/queue/piece.js';
import { FrameQueue, type Sink } from '../../session/queue/queue.js';
import { limitError } from '../../model/limits.js';
import type { CurrentSession } from '../../session/session.js';
import { closePayload, createParser, encodeFrame, OPCODES } from './ws-parts.js';

/** One direction of a WebSocket. Its messages are parsed, queued, and written again uncompressed. */
export class SocketFlow implements Sink {
  readonly queue: FrameQueue;
  private burst: Buffer[] = [];
  private written: Promise<unknown> = Promise.resolve();
  private readonly toClient: boolean;

  constructor(
    private readonly current: CurrentSession,
    private readonly exchange: Exchange,
    from: Direction,
    private readonly source: Socket,
    private readonly destination: Socket,
  ) {
    this.toClient = from === 'server';
    this.queue = new FrameQueue(exchange, from, this, current);
  }

  /** `head` is what was read past the handshake. */
  start(head: Buffer, deflate: boolean): void {
    const { source, destination, queue, current, exchange } = this;
    const parser = createParser({ fromClient: !this.toClient, deflate, maxPayload: current.session.limits.frameBytes });
    let pieces: Piece[] = [];
    const enqueue = (): void => {
      const arrived = pieces;
      pieces = [];
      if (!queue.finished) current.session.barriers.enqueue(queue, arrived);
    };
    const take = (piece: Piece): void => {
      if (pieces.push(piece) === 1) process.nextTick(enqueue);
    };
    const control = (opcode: number, data: Buffer): void => take(Piece.ofAct(() => this.sendControl(opcode, data)));
    parser.on('message', (data: Buffer, binary: boolean) => {
      if (queue.finished) return;
      current.session.arrived(new Batch(exchange, queue.from, exchange.format!, data, current.session.now()));
      take(Piece.ofFrame(new Frame(data, exchange.format!), binary));
    });
    parser.on('ping', (data: Buffer) => control(OPCODES.ping, data));
    parser.on('pong', (data: Buffer) => control(OPCODES.pong, data));
    parser.on('conclude', (code: number, reason: Buffer) => control(OPCODES.close, closePayload(code, reason)));
    parser.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') {
        current.session.abort(limitError(current.session.limits, 'frameBytes', `One message on ${exchange.label}`));
      }
      exchange.error = error.message;
      source.destroy();
    });
    // The parser stops at a close frame, but the connection has to stay for the answer to it.
    const parsed = new Promise((resolve) => parser.once('close', resolve));
    const finish = (): void => {
      enqueue();
      queue.finish(() => this.hangUp());
    };

    const read = (chunk: Buffer): void => {
      if (!parser.writable) return;
      if (!parser.write(chunk) || destination.writableNeedDrain || queue.full) source.pause();
    };
    const resume = (): void => {
      if (!destination.writableNeedDrain && !queue.full) source.resume();
    };
    queue.onRoom = resume;
    const end = (): void => {
      while (source.read() !== null);
      if (parser.writable) parser.end();
      void parsed.then(finish);
    };
    parser.on('drain', resume).on('close', resume);
    destination.on('drain', resume).on('close', resume);
    if (head.length > 0) read(head);
    source.on('data', read).on('end', end).on('close', end);
  }

  write({ bytes, binary }: Piece, start: number, end: number): void {
    const opcode = start > 0 ? OPCODES.continuation : binary ? OPCODES.binary : OPCODES.text;
    const fin = end === bytes.length;
    if (fin && this.toClient) this.exchange.sent.units++;
    this.burst.push(...encodeFrame(bytes.subarray(start, end), opcode, fin, !this.toClient));
  }

  commit(): void {
    if (this.burst.length > 0) this.send(joined(this.burst.splice(0)));
  }

  send(bytes: Buffer): void {
    if (this.destination.writable) this.written = new Promise((resolve) => this.destination.write(bytes, resolve));
  }

  /** Closes as a peer would that has finished. */
  readonly closeCleanly = (): void => {
    this.sendControl(OPCODES.close, closePayload(1000));
    this.hangUp();
  };

  private sendControl(opcode: number, data: Buffer): void {
    if (opcode === OPCODES.close) this.exchange.responseBody.complete = true;
    this.send(joined(encodeFrame(data, opcode, true, !this.toClient)));
  }

  /** Closes the destination, once a page has what it was sent. Without a close frame, that is code 1006. */
  hangUp(): void {
    const { exchange, destination } = this;
    const ready = this.toClient ? this.current.session.received(exchange, this.written.then()) : this.written;
    this.written = ready.then(async () => {
      if (this.toClient) exchange.sent.ended = true;
      destination.destroySoon();
      if (!destination.closed) await new Promise((resolve) => destination.once('close', resolve));
    });
  }

  async flushed(): Promise<void> {
    await this.written;
  }
}
