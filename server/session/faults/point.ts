import { checkCount, HoldframeError } from '../../model/errors.js';
import { POINTS } from '../../model/exchange.js';
import { show } from '../../model/match/match.js';
import type { PointMatch } from '../api.js';
import { HoldBarrier } from '../barriers/barrier.js';
import type { Barrier, BarrierOptions } from '../barriers/types.js';
import type { Call } from '../call.js';
import { Matcher } from '../matcher.js';
import { explainMissedPoint } from '../nearest.js';

export function holdPoint(call: Call, name: string, match: PointMatch = {}, options: BarrierOptions = {}): Barrier {
  if (typeof name !== 'string' || name === '') {
    throw new HoldframeError('holdPoint() takes the name that the backend gives to pausePoint().');
  }
  call.checkOptions(match, ['all', 'optional'], ['nth', 'json']);
  call.checkOptions(options, ['all', 'optional']);
  const { session, site } = call;
  const { nth, json, ...inline } = match;
  checkCount('`nth` in holdPoint()', nth, 1);
  const url = new RegExp(`^/${name.replace(/\W/g, '\\$&')}$`);
  const shown = nth === undefined && json === undefined ? '' : `, ${show({ nth, json })}`;
  return session.barriers.arm(
    new HoldBarrier(session, {
      ...inline,
      ...options,
      site,
      kind: 'point',
      description: `holdPoint(${show(name)}${shown})`,
      matcher: new Matcher({ service: POINTS, url, nth, json }, 'request', () => []),
      explain: () => explainMissedPoint(session, name),
    }),
  );
}
