import { checkDuration, checkKeys, type HoldframeError } from '../../model/errors.js';
import type { Entry } from '../../model/entry.js';
import type { Link } from '../../model/exchange.js';
import type { Matcher } from '../matcher.js';
import type { Traffic } from '../traffic.js';
import type { CallSite } from '../call-site.js';
import { seconds, until, type WaitOptions } from '../waits/wait.js';

export type Kind = 'frame' | 'request' | 'response' | 'point' | 'stall' | 'fail';

export interface Arming {
  kind: Kind;
  /** The call as the spec wrote it. */
  description: string;
  matcher: Matcher;
  site: CallSite;
  all?: boolean;
  optional?: boolean;
  /** Lines that say why nothing has matched. */
  explain(armedAtMs: number): string[];
}

let lastReached = 0;

/** What barriers and `fail` share: a match that has to be reached before the test ends. */
export abstract class Rule {
  readonly kind: Kind;
  readonly description: string;
  readonly matcher: Matcher;
  readonly armedAtMs: number;
  optional: boolean;
  /** A request must wait until its tab is known. */
  readonly needsTab: boolean;
  /** Whether new traffic is offered to it. */
  catching = true;
  /** Its place among all that were reached. */
  reachedOrder: number | undefined;
  /** A wait for it has run out, so the test knows. */
  reported = false;
  private matches = 0;
  private readonly tookEffect: (() => void) | undefined;

  constructor(
    protected readonly session: Traffic,
    private readonly arming: Arming,
  ) {
    ({ kind: this.kind, description: this.description, matcher: this.matcher } = arming);
    this.optional = arming.optional ?? false;
    this.needsTab = arming.matcher.match.tab !== undefined;
    this.armedAtMs = session.now();
    this.tookEffect = session.host.arm?.(arming.description);
  }

  async reached(options: WaitOptions = {}): Promise<Entry> {
    checkKeys('reached()', options, ['timeoutMs']);
    checkDuration('`timeoutMs` in reached()', options.timeoutMs, 1);
    return this.session.host.step(`Reach ${this.description}`, async () => {
      await this.arrival(options.timeoutMs);
      return this.entry();
    });
  }

  explain(): string[] {
    return this.arming.explain(this.armedAtMs);
  }

  /** An error that points at the line that armed it. */
  error(lines: string[]): HoldframeError {
    return this.arming.site.error(lines);
  }

  neverReached(when: string): HoldframeError {
    return this.error([`Barrier never reached${when}: ${this.description}`, ...this.explain()]);
  }

  /** A user's predicate runs inside socket events, where an error would take down the worker. */
  ask(question: () => boolean): boolean {
    try {
      return question();
    } catch (error) {
      this.catching = false;
      this.optional = true;
      this.session.abort(this.error([`${this.description} could not match: ${(error as Error).message}`]));
      return false;
    }
  }

  /** A rule of the kind `fail` is offered each request just before it would leave. Returns whether it took it. */
  refuses?(link: Link): boolean;

  /** Stops catching and lets go, without waiting. */
  abstract abandon(): void;

  protected abstract entry(): Entry;

  /** Whether `reached()` has something to return. */
  protected get ready(): boolean {
    return this.reachedOrder !== undefined;
  }

  protected async arrival(timeoutMs?: number): Promise<void> {
    const ranOutMs = await this.wait(timeoutMs);
    if (this.ready) return;
    this.reported = true;
    throw this.neverReached(ranOutMs > 0 ? ` after ${seconds(ranOutMs)}` : '');
  }

  /** Waits until it is ready or cannot be. Returns the time that ran out first, or 0. */
  protected async wait(timeoutMs = this.session.host.timeoutMs): Promise<number> {
    return (await until(this.session, () => this.ready || !this.catching, timeoutMs)) ? 0 : timeoutMs;
  }

  /** Counts a match. True from the nth on. */
  protected count(): boolean {
    if (++this.matches < (this.matcher.match.nth ?? 1)) return false;
    this.reachedOrder ??= ++lastReached;
    this.tookEffect?.();
    return true;
  }
}
