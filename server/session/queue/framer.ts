import { joined, parseJson, withoutBom } from '../../model/content.js';
import { limitError } from '../../model/limits.js';
import type { CurrentSession } from '../session.js';
import { Batch } from '../../framing/batch.js';
import type { Format, Splitter } from '../../model/format.js';
import { Piece } from './piece.js';
import type { FrameQueue } from './queue.js';

export interface FramerOutput {
  /** Sends bytes past the queue. */
  write(bytes: Buffer): void;
  /** Whether the server has finished the body. */
  complete(): boolean;
  /** An `unproven` body has turned out to be lines. */
  onLines(): void;
}

/** Cuts a decoded response body into frames, journals them, and queues them if anything may want to hold one. */
export class Framer {
  private readonly splitter: Splitter | undefined;
  /** The start of a frame whose end has not arrived, and how much of it is already out. */
  private partial: Buffer[] = [];
  private partialSize = 0;
  private partialSent = 0;
  private first = true;
  private size = 0;

  constructor(
    /** Undefined once the body has turned out to have no frames. */
    private format: Format | undefined,
    private readonly queue: FrameQueue,
    private readonly current: CurrentSession,
    private readonly output: FramerOutput,
  ) {
    this.splitter = format?.splitter?.();
    queue.onClear = () => this.passPartial();
  }

  feed(chunks: Buffer[]): void {
    if (chunks.length === 0) return;
    if (!this.format) this.send(joined(chunks));
    else if (this.splitter) this.split(joined(chunks));
    else for (const chunk of chunks) this.split(chunk);
  }

  /** An unfinished last event is never dispatched, but a last line needs no line end. */
  end(clean: boolean): void {
    if (this.partialSize === 0) return;
    if (clean && this.format?.openEnded && !this.unproven) this.emit(this.takePartial());
    else this.stopFraming();
  }

  private get unproven(): boolean {
    return this.format?.shape === 'unproven' && !this.queue.exchange.format;
  }

  private split(chunk: Buffer): void {
    const { splitter } = this;
    const end = splitter ? (splitter.lastEnd?.(chunk) ?? splitter.ends(chunk).at(-1) ?? 0) : chunk.length;
    if (this.unproven && end > 0 && !this.provesLines(chunk, chunk.indexOf('\n') + 1)) {
      this.keep(chunk);
      return this.stopFraming();
    }
    if (end > 0) {
      this.keep(end === chunk.length ? chunk : chunk.subarray(0, end));
      if (!this.emit(this.takePartial())) return this.tooLarge();
    }
    if (end === chunk.length) return;
    this.keep(chunk.subarray(end));
    if (this.partialSize > this.current.session.limits.frameBytes) this.tooLarge();
    else this.passPartial();
  }

  /** Lines, if the first is JSON by itself and isn't all that there is. */
  private provesLines(chunk: Buffer, end: number): boolean {
    const line = withoutBom(Buffer.concat([...this.partial, chunk.subarray(0, end)]).toString());
    if (line.trim() !== '' && parseJson(line) === undefined) return false;
    if (end === chunk.length && this.partialSize === 0 && this.output.complete()) return false;
    this.queue.exchange.format = this.format;
    this.output.onLines();
    return true;
  }

  /** Returns false, and does nothing, if one of the frames is over the limit. */
  private emit({ bytes, sent }: { bytes: Buffer; sent: number }): boolean {
    const { queue } = this;
    const { session } = this.current;
    const { exchange } = queue;
    const batch = new Batch(exchange, 'server', exchange.format!, bytes, session.now(), this.first);
    const { frameBytes } = session.limits;
    if (bytes.length > frameBytes && batch.frames().some((frame) => frame.bytes.length > frameBytes)) return false;
    this.first = false;
    this.size += bytes.length;
    // A download is a stream of chunks too. It must not push everything else out of the journal.
    if (this.format!.shape === 'guess' && this.size > session.limits.bodyBytes) exchange.framesDropped = 'bodyBytes';
    else session.arrived(batch);

    if (queue.clear && !session.barriers.mayCatch(queue, bytes)) {
      this.output.write(sent === 0 ? bytes : bytes.subarray(sent));
      session.delivered(exchange, 'server', () => batch.frames());
      return true;
    }
    const pieces = batch.frames().map((frame) => Piece.ofFrame(frame));
    pieces[0]!.sent = sent;
    session.barriers.enqueue(queue, pieces);
    return true;
  }

  /** With nothing armed, even half a frame goes out at once. Otherwise it waits, so that it can be held whole. */
  private passPartial(): void {
    if (this.partialSent === this.partialSize || !this.queue.clear || this.current.session.barriers.wants(this.queue))
      return;
    const unsent: Buffer[] = [];
    for (let index = this.partial.length - 1, left = this.partialSize - this.partialSent; left > 0; index--) {
      unsent.unshift(this.partial[index]!);
      left -= this.partial[index]!.length;
    }
    this.partialSent = this.partialSize;
    this.output.write(joined(unsent));
  }

  private keep(bytes: Buffer): void {
    this.partial.push(bytes);
    this.partialSize += bytes.length;
  }

  private takePartial(): { bytes: Buffer; sent: number } {
    const taken = { bytes: joined(this.partial), sent: this.partialSent };
    this.partial = [];
    this.partialSize = this.partialSent = 0;
    return taken;
  }

  private tooLarge(): void {
    const { exchange } = this.queue;
    if (this.unproven) return this.stopFraming();
    this.current.session.abort(limitError(this.current.session.limits, 'frameBytes', `One frame on ${exchange.label}`));
    this.takePartial();
    exchange.link?.cut('both');
  }

  private stopFraming(): void {
    this.format = undefined;
    const { bytes, sent } = this.takePartial();
    this.send(bytes.subarray(sent));
  }

  private send(bytes: Buffer): void {
    if (bytes.length === 0) return;
    if (this.queue.clear) this.output.write(bytes);
    else this.queue.add(Piece.ofBytes(bytes));
  }
}
