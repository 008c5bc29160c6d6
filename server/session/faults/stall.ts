import { requestEntry, type Entry } from '../../model/entry.js';
import type { Exchange } from '../../model/exchange.js';
import type { Match } from '../../model/match/match.js';
import { HoldBarrier } from '../barriers/barrier.js';
import { Hold } from '../barriers/hold.js';
import type { Barrier, StallOptions } from '../barriers/types.js';
import type { Call } from '../call.js';

export function stall(call: Call, match: Match = {}, options: StallOptions = {}): Barrier {
  const { session } = call;
  call.checkOptions(options, ['all', 'optional', 'backpressure']);
  const barrier = new HoldBarrier(session, call.arming('stall', 'connection', match, { ...options, all: true }));
  const { matcher } = session.barriers.arm(barrier);
  const named = matcher.match.url !== undefined;
  const streams = [...session.open].filter((one) => (named || one.format) && matcher.fits(one));
  for (const exchange of streams.slice(0, matcher.match.nth)) barrier.take(() => new StallHold(exchange, options));
  barrier.catching = false;
  return barrier;
}

class StallHold extends Hold {
  readonly label = `all of ${this.exchange.label}`;
  readonly direction = 'to-client';
  private readonly resume: () => void;

  constructor(exchange: Exchange, { backpressure }: StallOptions) {
    super(exchange);
    this.resume = this.link!.stall(backpressure);
  }

  entry(): Entry {
    return requestEntry(this.exchange);
  }

  flow(): boolean {
    const connected = this.exchange.link !== undefined;
    this.resume();
    return connected;
  }
}
