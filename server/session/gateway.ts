import { checkChoice, checkCount, checkKeys, HoldframeError } from '../model/errors.js';
import type { Gateway } from './api.js';
import { HoldBarrier } from './barriers/barrier.js';
import { FailRule } from './barriers/failure.js';
import { FrameBarrier } from './barriers/frame-barrier.js';
import { StallHold } from './barriers/hold.js';
import type { Arming, Kind } from './barriers/rule.js';
import type { Barrier, BarrierOptions } from './barriers/types.js';
import { POINTS, type CutSide, type Exchange } from '../model/exchange.js';
import { pick } from './journal.js';
import { readMatch, show, type MatchObject, type Subject } from '../model/match/match.js';
import { Matcher } from './matcher.js';
import { explainMiss, explainMissedPoint, explainStarvation } from './nearest.js';
import type { Session } from './session.js';
import { waitForFirst } from './waits/first.js';
import { QUIET_MS, waitUntilQuiet } from './waits/idle.js';
import { waitUntilSeen } from './waits/seen.js';
import { CallSite } from './waits/call-site.js';
import { seconds, timeoutOf } from './waits/wait.js';

type Call = Exclude<keyof Gateway, 'url'>;

/** The `gateway` of one test. `url` is the address that the page uses. */
export function createGateway(session: Session, url: string): Gateway {
  const compile = (call: Call, match: unknown, subject: Subject): Matcher => {
    const read = readMatch(`${call}()`, match, subject, [...session.origins.keys()]);
    return new Matcher(read, subject, () => session.journal.exchanges, call === 'holdTerminal');
  };
  const arming = (call: Call, kind: Kind, subject: Subject, match: unknown, options: BarrierOptions): Arming => {
    checkKeys(
      `the options of ${call}()`,
      options,
      kind === 'fail' ? ['status', 'times', 'optional'] : ['all', 'optional'],
    );
    const matcher = compile(call, match, subject);
    const explain = (sinceMs: number): string[] => explainMiss(session, matcher, subject, sinceMs);
    return {
      ...options,
      kind,
      description: `${call}(${show(match)})`,
      matcher,
      site: new CallSite(gateway[call]),
      explain,
    };
  };
  const holdFrames = (call: Call, match: unknown, options: BarrierOptions): Barrier => {
    const barrier = session.barriers.arm(new FrameBarrier(session, arming(call, 'frame', 'frame', match, options)));
    session.barriers.offerQueued(barrier);
    return barrier;
  };
  const hold = (made: Arming): HoldBarrier => session.barriers.arm(new HoldBarrier(session, made));

  const gateway: Gateway = {
    url,
    holdFrame: (match, options = {}) => holdFrames('holdFrame', match, options),
    holdTerminal: (match = {}, options = {}) => holdFrames('holdTerminal', match, options),
    holdRequest: (match, options = {}) => hold(arming('holdRequest', 'request', 'request', match, options)),
    holdResponse: (match, options = {}) => hold(arming('holdResponse', 'response', 'response', match, options)),

    holdPoint(name, match = {}, options = {}) {
      if (typeof name !== 'string' || name === '') {
        throw new HoldframeError('holdPoint() takes the name that the backend gives to pausePoint().');
      }
      checkKeys('holdPoint()', match, ['nth', 'json', 'all', 'optional']);
      checkKeys('the options of holdPoint()', options, ['all', 'optional']);
      const { nth, json, ...inline } = match;
      checkCount('`nth` in holdPoint()', nth, 1);
      const own: MatchObject = { service: POINTS, url: new RegExp(`^/${name.replace(/\W/g, '\\$&')}$`), nth, json };
      const shown = nth === undefined && json === undefined ? '' : `, ${show({ nth, json })}`;
      return hold({
        ...inline,
        ...options,
        kind: 'point',
        description: `holdPoint(${show(name)}${shown})`,
        matcher: new Matcher(own, 'request', () => []),
        site: new CallSite(gateway.holdPoint),
        explain: () => explainMissedPoint(session, name),
      });
    },

    stall(match = {}, options = {}) {
      const made = { ...arming('stall', 'stall', 'connection', match, options), all: true };
      const barrier = hold(made);
      const named = made.matcher.match.url !== undefined;
      const streams = [...session.open].filter((one) => (named || one.format) && made.matcher.fits(one));
      for (const exchange of streams.slice(0, made.matcher.match.nth)) barrier.take(() => new StallHold(exchange));
      barrier.catching = false;
      return barrier;
    },

    fail(match, options = {}) {
      const made = arming('fail', 'fail', 'request', match, options);
      checkCount('`status` in fail()', options.status, 200);
      checkCount('`times` in fail()', options.times, 1);
      return session.barriers.arm(new FailRule(session, made, options));
    },

    async cut(match = {}, options = {}) {
      checkKeys('the options of cut()', options, ['side', 'optional']);
      checkChoice('`side` in cut()', options.side, ['both', 'client', 'server']);
      const matcher = compile('cut', match, 'connection');
      const site = new CallSite(gateway.cut);
      const title = `Cut ${show(match)}`;
      const tookEffect = session.host.arm?.(`cut(${show(match)})`);
      return session.host.step(title, async () => {
        await session.beforeAction(title);
        const open = pick(
          [...session.open].filter((exchange) => !exchange.sent.ended && matcher.fits(exchange)),
          matcher,
        );
        if (open.length === 0 && !options.optional) {
          throw site.error([
            `No connection is open to cut: cut(${show(match)})`,
            ...explainMiss(session, matcher, 'connection'),
            'Wait for it with gateway.seen(), or pass { optional: true }.',
          ]);
        }
        if (open.length > 0) tookEffect?.();
        await cutAll(session, open, options.side ?? 'both');
        return { delivered: open.length > 0 };
      });
    },

    requests: (match = {}) => session.journal.requests(compile('requests', match, 'journalled')),
    frames: (match = {}) => session.journal.frames(compile('frames', match, 'frame')),

    async seen(match, options = {}) {
      checkKeys('the options of seen()', options, ['timeoutMs']);
      const matcher = compile('seen', match, 'anything');
      const timeoutMs = timeoutOf(session, 'seen()', options);
      const site = new CallSite(gateway.seen);
      const found = waitUntilSeen(session, matcher, timeoutMs);
      found.catch(() => {}); // The step below gets the error.
      return session.host.step(`See ${show(match)}`, async () => {
        const entry = await found;
        if (entry) return entry;
        const headline = `Never seen after ${seconds(timeoutMs)}: seen(${show(match)})`;
        throw site.error([headline, ...explainMiss(session, matcher, 'anything')]);
      });
    },

    async first(...waits) {
      const site = new CallSite(gateway.first);
      return session.host.step(`Wait for the first of ${waits.length}`, () => waitForFirst(session, waits, site));
    },

    async idle(options = {}) {
      checkKeys('idle()', options, ['quietMs', 'ignore', 'timeoutMs']);
      checkCount('`quietMs` in idle()', options.quietMs, 0);
      const { quietMs = QUIET_MS, ignore = [] } = options;
      const ignored = [ignore].flat().map((match) => compile('idle', match, 'connection'));
      const timeoutMs = timeoutOf(session, 'idle()', options);
      const site = new CallSite(gateway.idle);
      const ignores = (exchange: Exchange): boolean => {
        try {
          return ignored.some((matcher) => matcher.fits(exchange));
        } catch (error) {
          session.abort(site.error([(error as Error).message]));
          return true;
        }
      };
      await session.host.step('Wait until idle', async () => {
        const busy = await waitUntilQuiet(session, { quietMs, timeoutMs, ignores });
        if (!busy) return;
        const remedy = 'If that is a long poll or a ticker, pass its URL as `ignore`.';
        throw site.error([`Never idle after ${seconds(timeoutMs)}.`, ...busy, remedy, ...explainStarvation(session)]);
      });
    },
  };
  return gateway;
}

/** Cuts these connections, and resolves once their pages know. */
export async function cutAll(session: Session, exchanges: Exchange[], side: CutSide): Promise<void> {
  const links = exchanges.map(({ link }) => link);
  for (const link of links) {
    if (link) session.timelineWriter?.fault(link.exchange, side === 'both' ? 'cut' : `cut the ${side}'s side of`);
    link?.cut(side);
  }
  await session.settle(links);
}
