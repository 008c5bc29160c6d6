import type { Piece } from '../queue/piece.js';
import type { FrameQueue } from '../queue/queue.js';
import { QueueHold, type Hold } from './hold.js';

/** What waits in the queues of these holds, and is not itself one of them. */
export function waitingBehind(holds: Hold[]): { queue: FrameQueue; piece: Piece }[] {
  const queued = holds.filter((hold) => hold instanceof QueueHold);
  const caught = new Set(queued.map(({ piece }) => piece));
  const firsts = new Map(queued.toReversed().map(({ queue, piece }) => [queue, piece]));
  return [...firsts]
    .flatMap(([queue, first]) => queue.behind(first).map((piece) => ({ queue, piece })))
    .filter(({ piece }) => !caught.has(piece));
}

/** For a paced release: these holds, and one for each frame and each stream's end behind them, oldest first. */
export function oneByOne(holds: Hold[]): Hold[] {
  const more = waitingBehind(holds)
    .filter(({ queue, piece }) => piece.counts || (piece.act && queue.exchange.format))
    .map(({ queue, piece }) => new QueueHold(queue, piece, 0));
  const orderOf = (hold: Hold): number => (hold instanceof QueueHold ? hold.piece.order : 0);
  return [...holds, ...more].sort((a, b) => orderOf(a) - orderOf(b));
}
