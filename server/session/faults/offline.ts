import { requestEntry, type Entry } from '../../model/entry.js';
import type { Exchange, Link } from '../../model/exchange.js';
import { Rule } from '../barriers/rule.js';
import { CallSite } from '../call-site.js';
import { Matcher } from '../matcher.js';
import type { Session } from '../session.js';
import { cutAll } from './cut.js';

/** Cuts the open connections that `affects` picks, to any host, and fails new ones until the result is called. */
export async function goOffline(session: Session, affects: (exchange: Exchange) => boolean): Promise<() => void> {
  const outage = session.barriers.arm(new Outage(session, affects));
  const open = [...session.open].filter((exchange) => exchange.link && !exchange.sent.ended && affects(exchange));
  await cutAll(session, open, 'both');
  return () => outage.abandon();
}

class Outage extends Rule {
  private last?: Exchange;

  constructor(
    session: Session,
    private readonly affects: (exchange: Exchange) => boolean,
  ) {
    const matcher = new Matcher({ host: '*' }, 'journalled', () => []);
    super(session, {
      kind: 'fail',
      description: 'tab.offline()',
      matcher,
      site: new CallSite(goOffline),
      explain: () => [],
    });
    // It has taken effect even if the page asks for nothing.
    this.count();
  }

  override refuses(link: Link): boolean {
    if (!this.affects(link.exchange)) return false;
    this.last = link.exchange;
    this.session.timelineWriter?.refused(link.exchange, 'offline for');
    link.cut('both');
    return true;
  }

  abandon(): void {
    this.catching = false;
  }

  protected entry(): Entry {
    return requestEntry(this.last!);
  }
}
