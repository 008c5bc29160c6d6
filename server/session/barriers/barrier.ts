import { setTimeout as delay } from 'node:timers/promises';
import { checkCount, checkDuration, checkKeys, HoldframeError } from '../../model/errors.js';
import type { Entry } from '../../model/entry.js';
import type { Answer } from '../../model/exchange.js';
import { checkAnswer } from '../../model/answer.js';
import type { Traffic } from '../traffic.js';
import { seconds, until } from '../waits/wait.js';
import { oneByOne, waitingBehind } from './behind.js';
import type { Hold } from './hold.js';
import { Rule, type Arming, type Kind } from './rule.js';
import type { ActionResult, Barrier, SplitAt } from './types.js';

type Action = 'release' | 'step' | 'split' | 'drop' | 'end' | 'cut' | 'respond';

const ACTIONS: Partial<Record<Kind, Action[]>> = {
  frame: ['release', 'step', 'split', 'drop', 'end', 'cut'],
  request: ['release', 'split', 'cut', 'respond'],
  response: ['release', 'split', 'cut', 'respond'],
  point: ['release'],
  stall: ['release', 'cut'],
};

/** A barrier on requests, responses, points or whole connections, and the base of one on frames. */
export class HoldBarrier extends Rule implements Barrier {
  readonly all: boolean;
  protected holds: Hold[] = [];
  /** The action that ended it. */
  private ending?: { action: string; delivered: boolean };
  private last?: Hold;
  /** What the running action has touched, to be settled when it is done. */
  private touched: Pick<Hold, 'link'>[] = [];
  private turn: Promise<unknown> = Promise.resolve();

  constructor(session: Traffic, arming: Arming) {
    super(session, arming);
    this.all = arming.all ?? false;
  }

  get held(): number {
    return this.holds.length;
  }

  get queued(): number {
    return waitingBehind(this.holds).filter(({ piece }) => piece.counts).length;
  }

  entries(limit: number): Entry[] {
    return this.holds.slice(0, limit).map((hold) => hold.entry());
  }

  /** Counts a match. Returns whether it caught it. */
  take(make: () => Hold): boolean {
    if (!this.count()) return false;
    this.catching = this.all;
    this.keep(make());
    return true;
  }

  async release(options: { gapMs?: number } = {}): Promise<ActionResult> {
    checkKeys('release()', options, ['gapMs']);
    checkDuration('`gapMs` in release()', options.gapMs, 0);
    const { gapMs } = options;
    return this.act('release', () => (gapMs ? this.pace(gapMs) : this.conclude('release')));
  }

  async step(n = 1): Promise<ActionResult> {
    checkCount('The count in step()', n, 1);
    return this.act('step', async () => {
      let delivered = true;
      for (let done = 0; done < n; done++) {
        if (this.held === 0) await this.another(`step(${n}) delivered ${done}`);
        delivered = this.advance() && delivered;
      }
      return delivered;
    });
  }

  async split(at: SplitAt): Promise<ActionResult> {
    return this.act('split', async () => {
      if (this.held === 0) await this.another('split() has nothing to divide');
      const hold = this.holds[0]!;
      this.touched.push(hold);
      const delivered = hold.split!(at);
      this.session.timelineWriter?.split(hold, delivered);
      return delivered;
    });
  }

  async drop(): Promise<ActionResult> {
    return this.act('drop', () => this.omit('drop'));
  }

  async end(): Promise<ActionResult> {
    return this.act('end', () => this.omit('end'));
  }

  async cut(): Promise<ActionResult> {
    return this.act('cut', () => this.conclude('cut', ({ link }) => link?.cut('both')));
  }

  async respond(answer: Answer): Promise<ActionResult> {
    checkAnswer(answer);
    return this.act('respond', () => {
      const started = this.holds.find(({ exchange }) => exchange.sent.head);
      if (started) throw new HoldframeError(`respond() comes too late: a part of ${started.label} is out. Use cut().`);
      return this.conclude('respond', ({ link }) => link?.answer(answer));
    });
  }

  async disarm(): Promise<ActionResult> {
    const holds = this.holds;
    this.optional = true;
    const delivered = holds.length > 0 && this.conclude('disarm');
    this.abandon();
    if (holds.length === 0) return { delivered };
    await this.session.host.step(`Disarm ${this.description}`, () =>
      this.session.settle(holds.map(({ link }) => link)),
    );
    return { delivered };
  }

  abandon(): void {
    this.stopCatching();
    this.letGo(this.holds.splice(0), 'disarm');
    this.ending ??= { action: 'disarm', delivered: false };
  }

  protected entry(): Entry {
    return (this.holds[0] ?? this.last!).entry();
  }

  protected override get ready(): boolean {
    return this.held > 0 || (super.ready && this.ending !== undefined);
  }

  protected override async arrival(timeoutMs?: number): Promise<void> {
    if (this.reachedOrder === undefined) await super.arrival(timeoutMs);
    else if (!this.ready) await this.another('It was reached and stepped', timeoutMs);
  }

  protected keep(hold: Hold): void {
    this.holds.push(hold);
    this.last = hold;
    this.session.timelineWriter?.held(hold);
    this.session.changed();
  }

  /** Delivers the oldest thing held. */
  protected advance(): boolean {
    return this.letGo([this.holds.shift()!], 'step');
  }

  protected omit(_action: 'drop' | 'end'): boolean | Promise<boolean> {
    throw new Error('Only a barrier on frames can leave one out.');
  }

  /** Whether more can still come after a step. */
  protected get expectsMore(): boolean {
    return this.catching;
  }

  protected stopCatching(): void {
    this.catching = false;
  }

  /** Ends the barrier. With a `fault`, `delivered` says whether any client was still there to suffer it. */
  protected conclude(action: string, fault?: (hold: Hold) => void): boolean {
    const holds = this.holds;
    const connected = holds.some(({ exchange }) => exchange.link !== undefined);
    this.holds = [];
    if (fault) holds.forEach(fault);
    this.stopCatching();
    const flowed = this.letGo(holds, action);
    this.ending = { action, delivered: fault ? connected : flowed };
    return this.ending.delivered;
  }

  protected letGo(holds: Hold[], action: string): boolean {
    for (const hold of holds) {
      hold.letGo();
      this.session.timelineWriter?.letGo(hold, action);
      this.touched.push(hold);
    }
    const delivered = holds.map((hold) => hold.flow()).includes(true);
    this.session.changed();
    return delivered;
  }

  protected async another(what: string, timeoutMs = this.session.host.timeoutMs): Promise<void> {
    const inTime = await until(this.session, () => this.held > 0 || !this.expectsMore, timeoutMs);
    if (this.held > 0) return;
    const why = inTime ? 'its stream has ended' : `nothing more came in ${seconds(timeoutMs)}`;
    throw this.error([`${what}, and ${why}: ${this.description}`]);
  }

  private async pace(gapMs: number): Promise<boolean> {
    this.stopCatching();
    this.holds = oneByOne(this.holds);
    let delivered = false;
    while (this.held > 0) {
      delivered = this.letGo([this.holds.shift()!], 'release') || delivered;
      if (this.held === 0) break;
      // The gap starts when the page has the last one, or a slow page would get two at once.
      await this.settle();
      await delay(gapMs);
    }
    this.ending = { action: 'release', delivered };
    return delivered;
  }

  private settle(): Promise<void> {
    return this.session.settle(this.touched.splice(0).map(({ link }) => link));
  }

  /** Actions on one barrier take turns. */
  private act(action: Action, body: () => boolean | Promise<boolean>): Promise<ActionResult> {
    const allowed = [...ACTIONS[this.kind]!, ...(this.all && this.kind !== 'frame' ? ['step'] : [])];
    if (!allowed.includes(action)) {
      const hint = action === 'step' && this.kind !== 'stall' ? ' For step(), arm it with { all: true }.' : '';
      const calls = [...allowed, 'disarm'].map((name) => `${name}()`).join(', ');
      throw new HoldframeError(`${action}() does not apply to ${this.description}. It takes ${calls}.${hint}`);
    }
    const { session, turn } = this;
    const title = `${action[0]!.toUpperCase()}${action.slice(1)} ${this.description}`;
    const done = session.host.step(title, async () => {
      await turn;
      if (this.optional && this.held === 0 && (this.reachedOrder === undefined || this.ending)) return this.disarm();
      if (this.reachedOrder === undefined) await this.arrival();
      if (this.ending?.action === 'release' && action === 'release') return { delivered: this.ending.delivered };
      if (this.ending) {
        throw this.error([
          `${action}() came after ${this.ending.action}(), which ended ${this.description}. Arm another.`,
        ]);
      }
      // A fault needs something to act on, even after a step has emptied the barrier.
      if (this.held === 0 && action !== 'release' && this.kind !== 'frame')
        await this.another(`${action}() holds nothing`);
      await session.beforeAction(title);
      const delivered = await body();
      await this.settle();
      return { delivered };
    });
    this.turn = done.catch(() => {}); // The caller gets the error.
    return done;
  }
}
