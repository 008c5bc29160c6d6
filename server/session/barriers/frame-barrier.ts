import { HoldframeError } from '../../model/errors.js';
import type { Exchange } from '../../model/exchange.js';
import { isAfterword, isHeartbeat } from '../../framing/conventions.js';
import { Piece } from '../queue/piece.js';
import { linkOf, type FrameQueue } from '../queue/queue.js';
import { HoldBarrier } from './barrier.js';
import { QueueHold, type Hold } from './hold.js';

const MOST_WAITS = 3;

/** A barrier on frames. After a step, it holds the next frame of that stream whether it matches or not. */
export class FrameBarrier extends HoldBarrier {
  declare protected holds: QueueHold[];
  /** The stream that it last stepped. */
  private stepped?: FrameQueue;
  /** Streams on which it has counted an ending. */
  private readonly ended = new WeakSet<FrameQueue>();

  wants(queue: FrameQueue): boolean {
    return this.following ? queue === this.stepped : this.matcher.fitsStream(queue.exchange, queue.from);
  }

  mayCatch(queue: FrameQueue, bytes: Buffer): boolean {
    return this.wants(queue) && (this.following || this.matcher.mayFit(bytes, queue.exchange.format!));
  }

  /** Returns whether it caught the piece, which is in a queue that it wants. */
  offer(queue: FrameQueue, piece: Piece): boolean {
    if (!piece.counts) return false;
    const hold = (): Hold => {
      const made = new QueueHold(queue, piece, this.session.now());
      // What is ahead of it goes first, so that the timeline has that before the hold.
      queue.pump();
      return made;
    };
    if (this.following) {
      this.catching = false;
      this.keep(hold());
      return true;
    }
    if (!this.matcher.fitsFrame(piece.frame!)) return false;
    if (this.matcher.terminal) {
      if (this.ended.has(queue) && isAfterword(piece.frame!)) return false;
      this.ended.add(queue);
    }
    return this.take(hold);
  }

  private get following(): boolean {
    return this.stepped !== undefined && !this.all;
  }

  protected override get expectsMore(): boolean {
    return this.catching && !(this.following && this.stepped!.finished);
  }

  /** Unless the spec names a time, a long reply or a slow machine gets more of it while the stream moves on. */
  protected override async wait(timeoutMs?: number): Promise<number> {
    if (timeoutMs !== undefined) return super.wait(timeoutMs);
    const moved = new Set<Exchange>();
    const unobserve = this.session.observe({
      arrived: (batch) => {
        const { exchange, from } = batch;
        if (moved.has(exchange) || !this.ask(() => this.matcher.fitsStream(exchange, from))) return;
        if (!batch.frames().every(isHeartbeat)) moved.add(exchange);
      },
    });
    let waits = 0;
    let ranOutMs: number;
    do {
      moved.clear();
      ranOutMs = await super.wait();
    } while (++waits < MOST_WAITS && ranOutMs > 0 && [...moved].some(({ link }) => link));
    unobserve();
    return waits * ranOutMs;
  }

  protected override advance(): boolean {
    const hold = this.holds.shift()!;
    const { queue, piece } = hold;
    this.stepped = queue;
    const next = this.all ? undefined : queue.next(piece);
    const holdsNext = next && new QueueHold(queue, next, this.session.now());
    this.catching = !holdsNext;
    if (holdsNext) this.holds.push(holdsNext);
    const delivered = this.letGo([hold], 'step');
    // Announced only now, so that the timeline shows it after the frame that was delivered.
    if (holdsNext) this.keep(this.holds.pop()!);
    return delivered;
  }

  protected override async omit(action: 'drop' | 'end'): Promise<boolean> {
    if (action === 'drop' && this.held === 0) await this.another('drop() has no frame to discard');
    for (const { exchange, piece } of this.holds) {
      if (exchange.format?.polled) {
        throw new HoldframeError(`${action}() would leave ${exchange.label} a poll that no server sends. Use cut().`);
      }
      if (exchange.fixedLength) {
        throw new HoldframeError(
          `${action}() would leave ${exchange.label} short of its Content-Length. Arm the barrier before the request.`,
        );
      }
      if (action === 'drop' && piece.sent > 0) {
        throw new HoldframeError(`drop() comes too late: a part of the frame on ${exchange.label} is out. Use cut().`);
      }
    }
    const ended = new Set<FrameQueue>();
    return this.conclude(action, (hold) => {
      const { queue, piece, link } = hold as QueueHold;
      if (action === 'drop') queue.remove(piece);
      else if (!ended.has(queue)) link?.end(queue, piece);
      ended.add(queue);
    });
  }

  protected override conclude(action: string, fault?: (hold: Hold) => void): boolean {
    const queue = this.stepped;
    if (this.held > 0 || !queue) return super.conclude(action, fault);
    // After a step, the next frame may not have come. The action then applies to the stream where it stands.
    if (fault && queue.finished && !queue.exchange.aborted) {
      throw this.error([`${action}() came after ${queue.exchange.label} had ended: ${this.description}`]);
    }
    const place = Piece.ofBytes();
    if (!queue.finished) queue.add(place);
    this.holds.push(new QueueHold(queue, place, this.session.now()));
    if (fault) this.session.timelineWriter?.fault(queue.exchange, action);
    const delivered = super.conclude(action, fault);
    return fault ? delivered : !queue.exchange.aborted;
  }

  protected override stopCatching(): void {
    const { catching } = this;
    super.stopCatching();
    // Half a frame may have been kept back for this barrier to see whole.
    if (catching) for (const exchange of this.session.open) linkOf(exchange)?.queues.forEach((queue) => queue.pump());
  }
}
