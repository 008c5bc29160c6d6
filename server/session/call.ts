import { checkFlag, checkKeys } from '../model/errors.js';
import { readMatch, show, type Subject } from '../model/match/match.js';
import type { Arming, Kind } from './barriers/rule.js';
import type { BarrierOptions } from './barriers/types.js';
import type { CallSite } from './call-site.js';
import { Matcher } from './matcher.js';
import { explainMiss } from './nearest.js';
import type { Session } from './session.js';

/** One call of a spec to `gateway`. It reads the call's arguments, so that their errors name it. */
export class Call {
  constructor(
    readonly session: Session,
    readonly name: string,
    readonly site: CallSite,
  ) {}

  compile(match: unknown, subject: Subject): Matcher {
    const { session, name } = this;
    const read = readMatch(`${name}()`, match, subject, [...session.origins.keys()]);
    return new Matcher(read, subject, () => session.journal.exchanges, name === 'holdTerminal');
  }

  /** `flags` are the options that are true or false. */
  checkOptions(options: object, flags: string[], others: string[] = []): void {
    checkKeys(`the options of ${this.name}()`, options, [...others, ...flags]);
    for (const flag of flags) checkFlag(`\`${flag}\` in ${this.name}()`, (options as Record<string, unknown>)[flag]);
  }

  describe(match: unknown): string {
    return `${this.name}(${show(match)})`;
  }

  arming(kind: Kind, subject: Subject, match: unknown, { all, optional }: BarrierOptions): Arming {
    const matcher = this.compile(match, subject);
    const explain = (sinceMs: number): string[] => explainMiss(this.session, matcher, subject, sinceMs);
    return { kind, all, optional, matcher, explain, description: this.describe(match), site: this.site };
  }
}
