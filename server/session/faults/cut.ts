import { checkChoice } from '../../model/errors.js';
import type { CutSide, Exchange, Link } from '../../model/exchange.js';
import { show, type Match } from '../../model/match/match.js';
import type { CutOptions } from '../api.js';
import type { ActionResult } from '../barriers/types.js';
import type { Call } from '../call.js';
import { pick } from '../journal.js';
import { explainMiss } from '../nearest.js';
import type { Traffic } from '../traffic.js';

export async function cut(call: Call, match: Match = {}, options: CutOptions = {}): Promise<ActionResult> {
  const { session } = call;
  call.checkOptions(options, ['optional'], ['side']);
  checkChoice('`side` in cut()', options.side, ['both', 'client', 'server']);
  const matcher = call.compile(match, 'connection');
  const title = `Cut ${show(match)}`;
  const tookEffect = session.host.arm?.(call.describe(match));
  return session.host.step(title, async () => {
    await session.beforeAction(title);
    const { side = 'both' } = options;
    const links = [...session.open].flatMap(({ link, sent }) => (link && !sent.ended ? link : []));
    if (side === 'server') links.unshift(...[...session.orphans].filter(({ serverWaits }) => serverWaits));
    const open = pick(
      links.filter(({ exchange }) => matcher.fits(exchange)),
      matcher,
    );
    if (open.length > 0) tookEffect?.();
    else if (!options.optional) {
      throw call.site.error([
        `No connection is open to cut: ${call.describe(match)}`,
        ...explainMiss(session, matcher, 'connection'),
        'Wait for it with gateway.seen(), or pass { optional: true }.',
      ]);
    }
    await cutLinks(session, open, side);
    return { delivered: open.length > 0 };
  });
}

/** Cuts these connections, and resolves once their pages know. */
export function cutAll(session: Traffic, exchanges: Exchange[], side: CutSide): Promise<void> {
  return cutLinks(
    session,
    exchanges.flatMap(({ link }) => link ?? []),
    side,
  );
}

async function cutLinks(session: Traffic, links: Link[], side: CutSide): Promise<void> {
  for (const link of links) {
    session.timelineWriter?.fault(link.exchange, side === 'both' ? 'cut' : `cut the ${side}'s side of`);
    if (side === 'client') session.orphans.add(link);
    link.cut(side);
  }
  await session.settle(links);
}
