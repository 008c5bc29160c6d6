import type { Step } from '../../fixtures/schedule/schedule.js';
import { streamOf } from '../../fixtures/schedule/wording.js';
import { confirm, CONFIRMATIONS, prolong, shrink, type Confirmation, type Suspect } from './confirm.js';
import type { BatchRunner, Observation } from './batch-runner.js';

/** How many schedules of one group may fail their confirmation before the group is given up as flaky. */
const ATTEMPTS = 3;

export interface Case extends Suspect {
  /** The steps that bring the bug about. `steps` may have one more, which keeps it on screen. */
  cause: Step[];
  failing: Observation;
  control: Observation;
  /** Other schedules that failed the same check on the same streams. They were run once. */
  alike: Suspect[];
}

/** Turns failed runs into findings, so that one bug is one finding with the fewest steps. */
export class Suspects {
  readonly found: Case[] = [];
  /** Those that did not fail every time, and the rest of a group that was given up. */
  readonly flaky: (Suspect & { times?: number })[] = [];
  /** Those that have not been repeated. */
  readonly waiting: Suspect[] = [];

  constructor(private readonly runner: Pick<BatchRunner, 'run'>) {}

  /** Looks into the waiting suspect that was run first. Returns it if it is a new finding. */
  async examineNext(onConfirm: (suspect: Suspect) => void): Promise<Case | undefined> {
    const suspect = this.waiting.sort((a, b) => a.run - b.run)[0]!;
    const found = await this.examine(suspect, onConfirm);
    // Only now, so that an interrupt leaves it on the list.
    this.waiting.shift();
    return found;
  }

  /** Takes off the waiting list whatever a finding explains, with no more runs. */
  fileWaiting(): void {
    this.waiting.push(...this.waiting.splice(0).filter((suspect) => !this.fileAway(suspect)));
  }

  private fileAway(suspect: Suspect): boolean {
    const known = this.found.find((one) => explains(one, suspect));
    known?.alike.push(suspect);
    return known !== undefined;
  }

  private async examine(suspect: Suspect, onConfirm: (suspect: Suspect) => void): Promise<Case | undefined> {
    if (this.fileAway(suspect)) return undefined;
    if (this.flaky.filter((one) => explains(one, suspect)).length >= ATTEMPTS) {
      this.flaky.push(suspect);
      return undefined;
    }
    onConfirm(suspect);
    // A step that one run did without may still be what makes it fail every time.
    let most = 0;
    for (const version of new Set([await shrink(this.runner, suspect), suspect])) {
      const { times, failing, control, steps } = await this.steadiest(version);
      most = Math.max(most, times);
      if (times < CONFIRMATIONS) continue;
      const found = { ...version, steps, cause: version.steps, failing: failing!, control, alike: [] };
      this.found.push(found);
      return found;
    }
    this.flaky.push({ ...suspect, times: most });
    return undefined;
  }

  /** A brief bad frame can be caught five times by luck, so steps that make it last are preferred. */
  private async steadiest(suspect: Suspect): Promise<Confirmation & { steps: Step[] }> {
    const plain = { ...(await confirm(this.runner, suspect)), steps: suspect.steps };
    const longer = plain.failing && (await prolong(this.runner, suspect, plain.failing));
    if (!longer) return plain;
    const lasting = { ...(await confirm(this.runner, longer)), steps: longer.steps };
    return lasting.times === CONFIRMATIONS ? lasting : plain;
  }
}

/** The same symptom, and a fault on each of the same streams. */
function explains(known: Suspect & Partial<Case>, suspect: Suspect): boolean {
  const sameError = suspect.pageError !== undefined && known.failing?.notes?.pageErrors.includes(suspect.pageError);
  const sameSymptom = known.check === suspect.check || sameError === true;
  const cause = known.cause ?? known.steps;
  return sameSymptom && cause.every((step) => suspect.steps.some((other) => hitTheSame(step, other)));
}

function hitTheSame(a: Step, b: Step): boolean {
  // A restart or a freeze hits every stream, and the delivery only says when.
  const isGlobal = ({ action }: Step): boolean => action === 'restart' || action === 'freeze';
  if (isGlobal(a) || isGlobal(b)) return a.action === b.action && a.service === b.service;
  const [mine, theirs] = [streamOf(a.at).split('/'), streamOf(b.at).split('/')];
  const differing = [...mine.keys()].filter((index) => mine[index] !== theirs[index]);
  // An id may be a plain word, as in /api/chats/NAME/stream.
  const isName = (index: number): boolean => index > 2 && index < mine.length - 1;
  return mine.length === theirs.length && differing.length <= 1 && differing.every(isName);
}
