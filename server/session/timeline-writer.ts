import { laneOf, type Timeline, type TimelineEvent } from '../model/timeline.js';
import { POINTS, type Exchange } from '../model/exchange.js';
import { isHeartbeat, nameOf } from '../framing/conventions.js';
import type { Direction, Frame } from '../model/frame.js';
import type { Observer } from './hooks.js';

type Hold = Pick<TimelineEvent, 'label' | 'direction'> & { exchange: Exchange; frame?: Frame };

/** A picture cannot show more, and naming a frame means parsing it. */
const BUDGET = { requests: 3000, frames: 5000, overtakers: 2000, holds: 500, content: 2 ** 21 };
/** A longer text is left out whole: cut short here, half of a secret would get past the scrubbing. */
const LONGEST_CONTENT = 2 ** 16;

export function frameLabel(exchange: Exchange, frame: Frame): string {
  return `${nameOf(frame)?.slice(0, 60) ?? (exchange.format?.shape === 'guess' ? 'chunk' : 'message')} on ${exchange.label}`;
}

/** Draws the traffic of one test on its timeline. */
export class TimelineWriter implements Observer {
  private readonly left = { ...BUDGET };
  private readonly requests = new Map<Exchange, TimelineEvent>();
  private readonly holds = new Map<Hold, TimelineEvent>();
  private lastRun?: { exchange: Exchange; event: TimelineEvent };

  constructor(private readonly timeline: Timeline) {}

  progressed(exchange: Exchange): void {
    if (exchange.service === POINTS || exchange.preflight || exchange.isBrowsersOwn) return;
    let event = this.requests.get(exchange);
    if (!event) {
      if (exchange.status !== undefined || exchange.endMs !== undefined || this.left.requests-- <= 0) return;
      event = this.timeline.add({ lane: laneOf(exchange.service), kind: 'request', label: exchange.label });
      this.requests.set(exchange, event);
    }
    if (exchange.status !== undefined) event.detail = String(exchange.status);
  }

  closed(exchange: Exchange): void {
    const event = this.requests.get(exchange);
    if (!event) return;
    this.progressed(exchange);
    this.requests.delete(exchange);
    event.endMs = this.timeline.now();
    this.keepBodies(event, exchange);
    if (exchange.aborted) event.failed = true;
    else event.overtook = this.overtaken(exchange);
  }

  delivered(exchange: Exchange, from: Direction, frames: () => Frame[]): void {
    const overtook = this.holds.size > 0 ? this.overtaken(exchange) : undefined;
    const budget = overtook === undefined ? 'frames' : 'overtakers';
    if (exchange.asset || this.left[budget] <= 0) return;
    const direction = from === 'client' ? 'to-server' : undefined;
    for (const frame of frames()) {
      if (this.left[budget]-- <= 0) return;
      if (isHeartbeat(frame)) continue;
      const label = frameLabel(exchange, frame);
      const run = this.lastRun?.exchange === exchange ? this.lastRun.event : undefined;
      const unbroken = run !== undefined && this.timeline.events.at(-1) === run;
      if (unbroken && run.label === label && run.overtook === overtook && run.direction === direction) {
        run.count!++;
        run.endMs = this.timeline.now();
      } else {
        const lane = laneOf(exchange.service);
        const event = this.timeline.add({ lane, kind: 'frames', label, count: 1, overtook, direction });
        this.lastRun = { exchange, event };
      }
      this.keep(this.lastRun!.event, () => frame.text);
    }
  }

  held(hold: Hold): void {
    if (this.left.holds-- <= 0) return;
    const { label, direction, exchange } = hold;
    const server = laneOf(exchange.service === POINTS ? 'app' : exchange.service);
    this.holds.set(hold, this.timeline.add({ lane: 'gateway', kind: 'hold', label, server, direction }));
    const request = this.requests.get(exchange);
    if (request?.label === label) request.forwarded = 'never';
    const event = this.holds.get(hold)!;
    if (hold.frame) this.keep(event, () => hold.frame!.text);
    else this.keepBodies(event, exchange);
  }

  letGo(hold: Hold, action: string): void {
    const event = this.holds.get(hold);
    this.holds.delete(hold);
    if (!event) return;
    Object.assign(event, { endMs: this.timeline.now(), endedBy: action });
    if (!['release', 'step', 'disarm'].includes(action)) return;
    if (hold.exchange.endMs !== undefined) event.failed = true;
    const request = this.requests.get(hold.exchange);
    if (request?.label === event.label) request.forwarded = 'late';
  }

  split({ exchange, direction }: Hold, delivered: boolean): void {
    const request = this.requests.get(exchange);
    if (delivered && request?.forwarded) request.forwarded = 'late';
    this.fault(exchange, 'split', direction === 'to-server' ? direction : undefined);
  }

  /** The gateway failed a request in its server's place. */
  refused(exchange: Exchange, what: string): void {
    const request = this.requests.get(exchange);
    if (request) request.forwarded = 'never';
    this.fault(exchange, what, 'to-server');
  }

  fault(exchange: Exchange, what: string, direction?: 'to-server'): void {
    if (this.left.holds-- <= 0) return;
    this.timeline.add({
      lane: 'gateway',
      kind: 'fault',
      label: `${what} ${exchange.label}`,
      server: laneOf(exchange.service),
      direction,
    });
  }

  /** The test is over. What closes or is let go from here on is only tidying up. */
  stop(): void {
    Object.assign(this.left, { requests: 0, frames: 0, overtakers: 0, holds: 0 });
    this.requests.clear();
    this.holds.clear();
  }

  private keepBodies(event: TimelineEvent, { asset, requestBody, responseBody }: Exchange): void {
    for (const [sign, body] of [
      ['→', requestBody],
      ['←', responseBody],
    ] as const) {
      if (!asset && body.size > 0) this.keep(event, () => `${sign} ${body.text}`);
    }
  }

  private keep(event: TimelineEvent, read: () => string): void {
    if (!this.timeline.keepsContent || this.left.content <= 0) return;
    let text = '(not kept: too long, or no text)';
    try {
      const whole = read();
      if (whole.length <= LONGEST_CONTENT && !/[\0\ufffd]/.test(whole)) text = whole;
    } catch {
      // The journal has dropped the body.
    }
    this.left.content -= text.length;
    event.content = event.content === undefined ? text : `${event.content}\n${text}`;
  }

  private overtaken(exchange: Exchange): string | undefined {
    for (const [hold, event] of this.holds) if (hold.exchange !== exchange) return event.label;
    return undefined;
  }
}
