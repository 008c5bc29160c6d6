import { requestEntry, type Entry } from '../../model/entry.js';
import { checkCount, checkStatus } from '../../model/errors.js';
import type { Link } from '../../model/exchange.js';
import type { Match } from '../../model/match/match.js';
import { Rule, type Arming } from '../barriers/rule.js';
import type { ActionResult, FailOptions, Failure } from '../barriers/types.js';
import type { Call } from '../call.js';
import type { Traffic } from '../traffic.js';
import type { WaitOptions } from '../waits/wait.js';

export function fail(call: Call, match: Match, options: FailOptions = {}): Failure {
  call.checkOptions(options, ['optional'], ['status', 'times']);
  checkStatus('`status` in fail()', options.status);
  checkCount('`times` in fail()', options.times, 1);
  return call.session.barriers.arm(new FailRule(call.session, call.arming('fail', 'request', match, options), options));
}

/** `gateway.fail`: the matching requests never reach their server. */
class FailRule extends Rule implements Failure {
  private first?: Link;
  private failed = 0;

  constructor(
    session: Traffic,
    arming: Arming,
    private readonly options: FailOptions,
  ) {
    super(session, arming);
  }

  override refuses(link: Link): boolean {
    const { exchange } = link;
    if (!this.matcher.fits(exchange) || !this.matcher.fitsBody(exchange.requestBody) || !this.count()) return false;
    const { status, times = this.matcher.match.nth === undefined ? Infinity : 1 } = this.options;
    this.first ??= link;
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
    await this.session.settle([this.first]);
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
