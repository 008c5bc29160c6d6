import { claimOf, judge } from '../../fixtures/oracles/index.js';
import type { Step } from '../../fixtures/schedule/schedule.js';
import { failsByItself } from './baselines.js';
import { classify, type Reading } from './classify.js';
import { CONFIRMATIONS, replay, shrink, steadiest, trySlowUser, type Confirmation, type Suspect } from './confirm.js';
import { explains, idOf } from './identity.js';
import type { Journey } from './journey.js';
import type { Runner, Seen } from './runs.js';

/** How many schedules of one group may fail their confirmation before the group is given up. */
const ATTEMPTS = 3;

/** How many of a run's failures may each get a confirmation. */
const CLAIMS = 2;

/** How many runs with no fault may be made to get one that does not meet the race by chance. */
const CONTROLS = 3;

export interface Case extends Suspect, Confirmation {
  id: string;
  /** The steps that bring the bug about. `steps` may have one more, which keeps it on screen. */
  cause: Step[];
  failing: Seen;
  /** A run with no fault. */
  control: Seen;
  /** Other schedules that it explains. */
  alike: Suspect[];
}

/** Turns failed runs into findings, so that one bug is one finding with the fewest steps. */
export class Suspects {
  /** Those that failed again in most runs. */
  readonly found: Case[] = [];
  /** Those that did so less often, and those that were not repeated. */
  readonly unconfirmed: (Suspect & Partial<Confirmation>)[] = [];
  /** Plain tests that have begun to fail with no fault. */
  readonly givenUp = new Map<Journey, string>();

  constructor(private readonly runner: Runner) {}

  /** Reads a run. Before an oracle is believed, it learns what a slow user sees. */
  async read(seen: Seen, steps: Step[], journey: Journey): Promise<Reading> {
    const reading = classify(seen, steps, journey);
    if (reading.kind !== 'failed' || !reading.failures || journey.fleeting) return reading;
    await trySlowUser(this.runner, journey);
    return classify(seen, steps, journey);
  }

  /** Files it with a finding that explains it, or else as unconfirmed, with no more runs. */
  file(suspect: Suspect): void {
    (this.caseOf(suspect)?.alike ?? this.unconfirmed).push(suspect);
  }

  /** Whether more runs could make something new of it. */
  isOpen(suspect: Suspect): boolean {
    const known = this.caseOf(suspect);
    if (known) return !isFinal(known);
    return this.unconfirmed.filter((one) => explains(one, suspect)).length < ATTEMPTS;
  }

  /** Returns the finding that it gave, or that it belongs to. */
  async examine(suspect: Suspect): Promise<Case | undefined> {
    // So that an interrupt leaves it on the list.
    const slot = this.unconfirmed.push(suspect) - 1;
    const known = this.caseOf(suspect);
    let best: Case | undefined;
    for (const version of versionsOf(suspect)) {
      const made = await this.confirm(version);
      if (!made) continue;
      if (made.times > (best?.times ?? -1)) best = made;
      if (best!.times === CONFIRMATIONS) break;
    }
    this.unconfirmed.splice(slot, 1);
    if (known) {
      const steadier = best && best.times > known.times ? best : undefined;
      known.alike.push(steadier ? { ...known } : suspect);
      return Object.assign(known, steadier && { ...steadier, alike: known.alike });
    }
    if (best) (best.times > CONFIRMATIONS / 2 ? this.found : this.unconfirmed).push(best);
    return this.found.find((one) => one === best);
  }

  private caseOf(suspect: Suspect): Case | undefined {
    return this.found.find((known) => {
      const sameError = known.failing.notes?.pageErrors.includes(suspect.pageError ?? '');
      return explains({ ...known, steps: known.cause, check: sameError ? suspect.check : known.check }, suspect);
    });
  }

  /** Undefined if the same goes wrong with no fault. */
  private async confirm(suspect: Suspect): Promise<Case | undefined> {
    const control = await this.control(suspect);
    if (!control) return undefined;
    let best: Case | undefined;
    // A step that one run did without may still be what makes it fail every time.
    for (const version of new Set([await shrink(this.runner, suspect), suspect])) {
      const confirmation = await steadiest(this.runner, version);
      const made = { ...version, ...confirmation, id: idOf(version), cause: version.steps, control, alike: [] } as Case;
      if (made.times > (best?.times ?? -1)) best = made;
      if (made.times === CONFIRMATIONS) break;
    }
    return best;
  }

  /** A passing run with no fault, made now: the app's data may have drifted since the baselines. */
  private async control(suspect: Suspect, tries = CONTROLS): Promise<Seen | undefined> {
    const { journey, claim, pageError } = suspect;
    const once = (): Promise<Seen> =>
      replay(this.runner, suspect, [], { recorded: true, observe: claim && 'baseline' });
    const failsItself = ({ result, notes }: Seen): boolean =>
      claim
        ? !notes?.observation || notes.observation.failure !== undefined
        : result.outcome !== 'passed' && !notes?.pageErrors.includes(pageError ?? '');
    let control = await once();
    // The failure has cost Playwright its worker, and with that whatever a fault had damaged.
    if (failsItself(control)) control = await once();
    if (failsItself(control)) {
      if (!journey.spec.plain) throw failsByItself(journey.title, [control]);
      const why = 'It has begun to fail with no fault. If the data of earlier runs is in its way, pass --reset.';
      this.givenUp.set(journey, `${why}\n${control.result.reason}`);
      return undefined;
    }
    if (claim) journey.learn(control.notes!.observation);
    if (control.result.outcome === 'passed') return control;
    // What the oracles will not take for usual is the race itself, which this run met by chance.
    const isChance = claim && judge(control.notes!.observation!, journey.calibration!).length > 0;
    if (isChance && tries > 1) return this.control(suspect, tries - 1);
    if (pageError !== undefined) journey.usualErrors.add(pageError);
    return undefined;
  }
}

/** Nothing more will be done to make it steady. */
export function isFinal({ times, alike }: Case): boolean {
  return times === CONFIRMATIONS || alike.length >= ATTEMPTS - 1;
}

/** A schedule carries one claim, so each of the oracles that spoke is a version of its own. */
function versionsOf(suspect: Suspect): Suspect[] {
  const { failures, journey } = suspect;
  if (!failures) return [suspect];
  const firsts = failures.filter((failure) => failure === failures.find(({ oracle }) => oracle === failure.oracle));
  return firsts.slice(0, CLAIMS).map((failure) => {
    const claim = claimOf(failure, journey.calibration!);
    return {
      ...suspect,
      claim,
      check: claim.check,
      failures: [failure, ...failures.filter((other) => other !== failure)],
    };
  });
}
