import { requestEntry, type Entry } from '../../model/entry.js';
import type { Exchange, Link } from '../../model/exchange.js';
import type { Session } from '../session.js';
import type { WaitOptions } from '../waits/wait.js';
import { Rule, type Arming } from './rule.js';
import type { ActionResult, FailOptions, Failure } from './types.js';

/** `gateway.fail`: the matching requests never reach their server. */
export class FailRule extends Rule implements Failure {
  private first?: { exchange: Exchange; link: Link };
  private failed = 0;

  constructor(
    session: Session,
    arming: Arming,
    private readonly options: FailOptions,
  ) {
    super(session, arming);
  }

  /** Counts a matching request. Returns whether it failed it. */
  take(link: Link): boolean {
    if (!this.count()) return false;
    const { exchange } = link;
    const { status, times = this.matcher.match.nth === undefined ? Infinity : 1 } = this.options;
    this.first ??= { exchange, link };
    this.catching = ++this.failed < times;
    this.session.timelineWriter?.refused(exchange, status === undefined ? 'network error for' : `${status} for`);
    if (status === undefined) link.cut('both');
    else link.answer({ status });
    this.session.changed();
    return true;
  }

  /** Like an action, it resolves once the page knows. */
  override async reached(options?: WaitOptions): Promise<Entry> {
    await super.reached(options);
    await this.session.settle([this.first!.link]);
    return this.entry();
  }

  disarm(): Promise<ActionResult> {
    this.optional = true;
    this.abandon();
    return Promise.resolve({ delivered: false });
  }

  abandon(): void {
    this.catching = false;
    this.session.changed();
  }

  protected entry(): Entry {
    return requestEntry(this.first!.exchange);
  }
}
