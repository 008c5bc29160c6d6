import { requestEntry, type Entry } from '../entry.js';
import type { Exchange, Link } from '../exchange.js';
import type { Traffic } from '../traffic.js';
import type { WaitOptions } from '../waits/wait.js';
import { Trap, type Arming } from './trap.js';
import type { ActionResult, FailOptions, Failure } from './types.js';

/** `gateway.fail`: the matching requests never reach their server. */
export class FailTrap extends Trap implements Failure {
  private first?: { exchange: Exchange; link: Link };
  private failed = 0;

  constructor(
    traffic: Traffic,
    arming: Arming,
    private readonly options: FailOptions,
  ) {
    super(traffic, arming);
  }

  /** Counts a matching request. Returns whether it failed it. */
  take(link: Link): boolean {
    if (!this.count()) return false;
    const { exchange } = link;
    const { status, times = this.matcher.match.nth === undefined ? Infinity : 1 } = this.options;
    this.first ??= { exchange, link };
    this.catching = ++this.failed < times;
    this.traffic.marks?.refused(exchange, status === undefined ? 'network error for' : `${status} for`);
    if (status === undefined) link.cut('both');
    else link.answer({ status });
    this.traffic.changed();
    return true;
  }

  /** Like an action, it resolves once the page knows. */
  override async reached(options?: WaitOptions): Promise<Entry> {
    await super.reached(options);
    await this.traffic.settle([this.first!.link]);
    return this.entry();
  }

  disarm(): Promise<ActionResult> {
    this.optional = true;
    this.abandon();
    return Promise.resolve({ delivered: false });
  }

  abandon(): void {
    this.catching = false;
    this.traffic.changed();
  }

  protected entry(): Entry {
    return requestEntry(this.first!.exchange);
  }
}
