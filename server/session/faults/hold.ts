import type { Match } from '../../model/match/match.js';
import { HoldBarrier } from '../barriers/barrier.js';
import { FrameBarrier } from '../barriers/frame-barrier.js';
import type { Barrier, BarrierOptions } from '../barriers/types.js';
import type { Call } from '../call.js';

export function holdFrame(call: Call, match: Match, options: BarrierOptions = {}): Barrier {
  const { session } = call;
  call.checkOptions(options, ['all', 'optional']);
  const barrier = session.barriers.arm(new FrameBarrier(session, call.arming('frame', 'frame', match, options)));
  session.barriers.offerQueued(barrier);
  return barrier;
}

const holding =
  (kind: 'request' | 'response') =>
  (call: Call, match: Match, options: BarrierOptions = {}): Barrier => {
    call.checkOptions(options, ['all', 'optional']);
    return call.session.barriers.arm(new HoldBarrier(call.session, call.arming(kind, kind, match, options)));
  };

export const holdRequest = holding('request');
export const holdResponse = holding('response');
