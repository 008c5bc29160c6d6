import { checkCount, checkKeys, type HoldframeError } from '../../errors.js';
import type { Entry } from '../entry.js';
import type { Exchange } from '../exchange.js';
import type { Batch } from '../frames/batch.js';
import { isHeartbeat } from '../frames/conventions.js';
import type { Matcher } from '../match/matcher.js';
import type { Traffic } from '../traffic.js';
import type { Site } from '../waits/site.js';
import { seconds, until, type WaitOptions } from '../waits/wait.js';

export type Kind = 'frame' | 'request' | 'response' | 'point' | 'stall' | 'fail';

export interface Arming {
  kind: Kind;
  /** The call as the spec wrote it. */
  description: string;
  matcher: Matcher;
  site: Site;
  all?: boolean;
  optional?: boolean;
  /** Lines that say why nothing has matched. */
  explain(armedAtMs: number): string[];
}

const MOST_WAITS = 3;

let lastReached = 0;

/** What barriers and `fail` share: a match that has to be reached before the test ends. */
export abstract class Trap {
  readonly kind: Kind;
  readonly description: string;
  readonly matcher: Matcher;
  readonly armedAtMs: number;
  optional: boolean;
  /** Whether new traffic is offered to it. */
  catching = true;
  /** Its place among all that were reached. */
  reachedOrder: number | undefined;
  /** A wait for it has run out, so the test knows. */
  reported = false;
  private matches = 0;
  private nearing?: Exchange;

  constructor(
    protected readonly traffic: Traffic,
    private readonly arming: Arming,
  ) {
    ({ kind: this.kind, description: this.description, matcher: this.matcher } = arming);
    this.optional = arming.optional ?? false;
    this.armedAtMs = traffic.now();
  }

  async reached(options: WaitOptions = {}): Promise<Entry> {
    checkKeys('reached()', options, ['timeoutMs']);
    checkCount('`timeoutMs` in reached()', options.timeoutMs, 1);
    return this.traffic.host.step(`Reach ${this.description}`, async () => {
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

  /** Stops catching and lets go, without waiting. */
  abstract abandon(): void;

  protected abstract entry(): Entry;

  /** Whether `reached()` has something to return. */
  protected get ready(): boolean {
    return this.reachedOrder !== undefined;
  }

  /** Unless the spec names a time, a long reply or a slow machine gets more of it while the stream moves on. */
  protected async arrival(timeoutMs?: number): Promise<void> {
    const { traffic } = this;
    const eachMs = timeoutMs ?? traffic.host.timeoutMs;
    let moved: boolean;
    const unobserve = traffic.observe({ arrived: (batch) => (moved ||= this.comesNearer(batch)) });
    let waits = 0;
    let inTime: boolean;
    do {
      moved = false;
      inTime = await until(traffic, () => this.ready || !this.catching, eachMs);
    } while (++waits < MOST_WAITS && !inTime && timeoutMs === undefined && moved && this.streamIsOpen);
    unobserve();
    if (this.ready) return;
    this.reported = true;
    throw this.neverReached(inTime ? '' : ` after ${seconds(waits * eachMs)}`);
  }

  /** Whether these frames are on the way to the one that it waits for. */
  private comesNearer(batch: Batch): boolean {
    const { traffic, matcher } = this;
    if (this.kind !== 'frame' || !traffic.armory.ask(this, () => matcher.fitsStream(batch.exchange, batch.from)))
      return false;
    this.nearing = batch.exchange;
    return !batch.frames().every(isHeartbeat);
  }

  private get streamIsOpen(): boolean {
    return this.nearing?.link !== undefined;
  }

  /** Counts a match. True from the nth on. */
  protected count(): boolean {
    if (++this.matches < (this.matcher.match.nth ?? 1)) return false;
    this.reachedOrder ??= ++lastReached;
    this.traffic.armory.firstReachedAtMs ??= this.traffic.now();
    return true;
  }
}
