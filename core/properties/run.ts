// One run as the properties see it: beside what is usual, and with what its faults allow a correct app to do.
import { read, type Reading } from '../calm/tally.js';
import type { Usual } from '../calm/usual.js';
import { UNTIL } from '../trace/step.js';
import { wordsOf } from '../trace/text.js';
import { eventsOf, type Fact, type Trace, type TraceEvent, type Traits } from '../trace/trace.js';

/** A change this soon after a delivery is its doing. */
export const AT_ONCE_MS = 150;

export class JudgedRun {
  readonly faults: TraceEvent<'fault'>[];
  readonly actions: TraceEvent<'action'>[];
  readonly reading: Reading;
  /** When the first fault began. Nothing before that is its doing. */
  readonly fromMs: number;
  private heard?: Set<string>;
  private told?: { atMs: number };

  constructor(
    readonly trace: Trace,
    readonly usual: Usual,
  ) {
    this.faults = eventsOf(trace, 'fault');
    this.actions = eventsOf(trace, 'action');
    this.reading = usual.reading(trace);
    this.fromMs = this.faults[0]?.atMs ?? 0;
  }

  /** What the faults that had begun by then declare. */
  traitsAt(atMs: number): Traits {
    const begun = this.faults.filter((fault) => fault.atMs <= atMs);
    const last = <Key extends keyof Traits>(key: Key): Traits[Key] => begun.findLast((fault) => fault[key])?.[key];
    // What the user did is over with the next fault. What was lost stays lost.
    const [harsh, user, forgets] = [last('harsh'), begun.at(-1)?.user, last('forgets')];
    return {
      harsh,
      user,
      forgets,
      reorders: last('reorders'),
      outlasts: last('outlasts'),
      interleaves: last('interleaves'),
    };
  }

  /** Whether the page was sent all of its words as content. */
  wasCarried(text: string): boolean {
    this.heard ??= new Set(
      this.trace.flatMap((event) => {
        if (event.type === 'frames') return wordsOf(event.text);
        const isContent = event.type === 'request' && event.resource === 'data' && event.status! < 400;
        return isContent ? wordsOf(event.answer ?? '') : [];
      }),
    );
    return wordsOf(text).every((word) => this.heard!.has(word));
  }

  /** Whether the app had a reason to give up by then, and has told its user or left them what they typed. */
  isExcused(atMs: number): boolean {
    this.told ??= { atMs: this.noticeMs() };
    return this.told.atMs < Infinity && this.told.atMs <= atMs;
  }

  private noticeMs(): number {
    const troubleMs = Math.min(
      ...this.faults.flatMap(({ harsh, outlasts, atMs }) => (harsh || outlasts ? atMs : [])),
      ...this.refusals(),
    );
    const changes = eventsOf(this.trace, 'change');
    if (troubleMs === Infinity) return changes.find((change) => this.isTimeOut(change))?.atMs ?? Infinity;
    const said = new Set(changes.flatMap(({ atMs, came }) => (atMs < troubleMs ? came.map(({ text }) => text) : [])));
    const isNotice = (fact: Fact): boolean =>
      fact.kind === 'text' &&
      !said.has(fact.text) &&
      !this.usual.isKnown(read(fact, this.reading)) &&
      !this.actions.some(({ typed }) => typed === fact.text) &&
      !fact.text.includes('\uFFFD') &&
      (fact.live === 'alert' || !this.wasCarried(fact.text));
    const notice = changes.find(
      (change, index) =>
        change.atMs >= troubleMs &&
        change.came.some((fact) => isNotice(fact) && !this.wasTakenBack(fact, change, changes.slice(index + 1))),
    );
    const draft = eventsOf(this.trace, 'view').find((view) => view.atMs >= troubleMs && this.keepsDraft(view));
    return Math.min(notice?.atMs ?? Infinity, draft?.atMs ?? Infinity);
  }

  /** An alert that a page raises by itself, once a hold has lasted longer than any of a search. */
  private isTimeOut({ came, atMs }: TraceEvent<'change'>): boolean {
    const isLate = this.faults.some((fault) => fault.atMs + UNTIL.maxMs < atMs && atMs < fault.releasedMs);
    return (
      isLate &&
      this.actions.every((action) => action.atMs + UNTIL.maxMs < atMs || action.atMs > atMs) &&
      came.some(({ live }) => live === 'alert')
    );
  }

  /** An action that comes early or twice may be turned down. A request that it does not make itself may not. */
  private refusals(): number[] {
    const isTheUsers = ({ action, atMs }: TraceEvent<'request'>): boolean =>
      this.faults.some((fault) => fault.user && fault.atMs <= atMs && atMs <= fault.endMs) &&
      (this.actions[action - 1]?.early ?? this.traitsAt(atMs).user === 'more');
    return eventsOf(this.trace, 'request').flatMap((request) => {
      const { at, status = 0, atMs } = request;
      // To be told to sign in again is no answer to what the user asked for.
      return at.method !== 'GET' && status >= 400 && status < 500 && status !== 401 && isTheUsers(request) ? atMs : [];
    });
  }

  /** “Reconnecting” goes when the traffic is back. It only covers what the user did in spite of it. */
  private wasTakenBack({ text }: Fact, from: TraceEvent<'change'>, later: TraceEvent<'change'>[]): boolean {
    const to = later.find(({ gone }) => gone.some((fact) => fact.text === text));
    if (!to || to.action > from.action) return false;
    const isNear = (ms = Infinity): boolean => ms <= to.atMs && to.atMs - ms < AT_ONCE_MS;
    return this.trace.some(
      (event) =>
        (event.type === 'frames' && isNear(event.atMs)) ||
        (event.type === 'request' && event.status! < 400 && isNear(event.stream ? event.atMs : event.endMs)),
    );
  }

  /** What the user sent is back in its field, where a calm run has emptied that. */
  private keepsDraft({ tab, moment, facts }: TraceEvent<'view'>): boolean {
    const ranges = this.usual.view(tab, moment)?.ranges.values() ?? [];
    const calm = new Set([...ranges].flatMap(({ fact }) => (fact.kind === 'field' ? fact.text : [])));
    const isSent = ({ kind, text }: Fact): boolean =>
      kind === 'field' && !calm.has(this.reading(text)) && this.actions.some(({ typed }) => typed === text);
    return moment !== 'reloaded' && this.usual.view(tab, moment) !== undefined && facts.some(isSent);
  }
}
