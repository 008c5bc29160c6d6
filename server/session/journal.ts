import { Body } from '../model/body.js';
import { frameEntry, requestEntry, type Entry } from '../model/entry.js';
import type { Exchange } from '../model/exchange.js';
import type { Batch } from '../framing/batch.js';
import type { Direction, Frame } from '../model/frame.js';
import { limitError, type Limits } from '../model/limits.js';
import type { Matcher } from './matcher.js';

/** What keeping a record costs beyond its bytes, so that tiny frames cannot outgrow the limit. */
const OVERHEAD = 256;

export interface Arrival {
  exchange: Exchange;
  from: Direction;
  frame: Frame;
  atMs: number;
}

/** Bodies and batches of frames, oldest first. Past the limit it drops the oldest. */
class Shelf {
  /** Those before `oldest` are dropped. */
  private kept: (Batch | Body | undefined)[] = [];
  private oldest = 0;
  private size = 0;

  constructor(private readonly limits: Limits) {}

  add(record: Batch | Body): void {
    this.kept.push(record);
    this.size += costOf(record);
    while (this.size > this.limits.journalBytes) {
      const dropped = this.kept[this.oldest]!;
      this.kept[this.oldest++] = undefined;
      this.size -= costOf(dropped);
      if (dropped instanceof Body) dropped.drop('journalBytes');
      else dropped.exchange.framesDropped ??= 'journalBytes';
    }
    if (this.oldest * 2 > this.kept.length) {
      this.kept = this.kept.slice(this.oldest);
      this.oldest = 0;
    }
  }

  batches(): Batch[] {
    return this.kept.filter((record): record is Batch => record !== undefined && !(record instanceof Body));
  }
}

/** Every request and frame of one test, in the order of their arrival at the gateway. */
export class Journal {
  readonly exchanges: Exchange[] = [];
  /** Apart, so that a few reloads of a large bundle cannot push out the traffic that a spec is about. */
  private readonly assets: Shelf;
  private readonly rest: Shelf;

  constructor(private readonly limits: Limits) {
    this.assets = new Shelf(limits);
    this.rest = new Shelf(limits);
  }

  /** Takes on a batch of frames, or a body that is complete. */
  keep(record: Batch | Body): void {
    if (record instanceof Body) {
      if (record.size === 0 || record.dropped || record.cost > 0) return;
      record.cost = record.size;
    }
    (record.exchange.asset ? this.assets : this.rest).add(record);
  }

  batches(): Batch[] {
    const [assets, rest] = [this.assets.batches(), this.rest.batches()];
    return assets.length === 0 ? rest : [...assets, ...rest].sort((a, b) => a.atMs - b.atMs);
  }

  /** At most `count` frames, without the filler between them. No older batch is parsed. */
  latestFrames(count: number): Arrival[] {
    return this.batches()
      .slice(-count)
      .flatMap((batch) => {
        const { exchange, from, atMs } = batch;
        return batch.frames().flatMap((frame) => (frame.filler ? [] : { exchange, from, frame, atMs }));
      })
      .slice(-count);
  }

  requests(matcher: Matcher): Entry[] {
    const found = this.exchanges.filter((exchange) => matcher.fits(exchange) && matcher.fitsBody(exchange.requestBody));
    return pick(found, matcher).map(requestEntry);
  }

  frames(matcher: Matcher): Entry[] {
    const from = matcher.match.from ?? 'server';
    const lossy = this.exchanges.find((exchange) => exchange.framesDropped && matcher.fitsStream(exchange, from));
    if (lossy) throw limitError(this.limits, lossy.framesDropped!, `The journal dropped frames of ${lossy.label}`);
    return pick(
      this.batches().flatMap((batch) => framesIn(batch, matcher)),
      matcher,
    );
  }
}

export function framesIn(batch: Batch, matcher: Matcher): Entry[] {
  if (!matcher.fitsStream(batch.exchange, batch.from)) return [];
  return batch
    .frames()
    .filter((frame) => matcher.fitsFrame(frame))
    .map((frame) => frameEntry(batch.exchange, batch.from, frame, batch.atMs));
}

/** Applies a match's `nth` to a list. */
export function pick<T>(found: T[], { match: { nth } }: Matcher): T[] {
  return nth === undefined ? found : found.slice(nth - 1, nth);
}

function costOf(record: Batch | Body): number {
  return OVERHEAD + (record instanceof Body ? record.cost : record.bytes.length);
}
