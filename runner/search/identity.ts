// When two failures are one finding, within a search and from one search to the next.
import { FAULTS } from '../../fixtures/schedule/faults/index.js';
import type { Step } from '../../fixtures/schedule/schedule.js';
import { streamOf } from '../../fixtures/schedule/wording.js';
import { digest } from '../../server/system/paths.js';
import type { Symptom } from './classify.js';

export type Failed = Symptom & { steps: Step[] };

/**
 * A check is one finding for each set of streams that can break it. What oracles see in many tests is one finding if
 * it looks the same, or has the same fault on the same streams.
 */
export function explains(known: Failed, other: Failed): boolean {
  const covers = (same: (a: Step, b: Step) => boolean): boolean =>
    known.steps.every((step) => other.steps.some((theirs) => same(step, theirs)));
  if (!known.failures || !other.failures) return known.check === other.check && covers(hitTheSame);
  const signatures = known.failures.map(({ signature }) => signature);
  return (
    other.failures.some(({ signature }) => signatures.includes(signature)) ||
    covers((a, b) => familyOf(a) === familyOf(b) && onOneStream(a, b))
  );
}

/** A digest of the symptom, and one of the cause. It stays the same while the bug does. */
export function idOf({ check, failures, steps }: Failed): string {
  const cause = steps.map((step) =>
    !failures && isGlobal(step) ? step.action : `${familyOf(step)} ${streamOf(step.at)}`,
  );
  return [failures?.[0]!.signature ?? check, cause.sort()].map((part) => digest(part).slice(0, 6)).join('-');
}

/** As `explains`, for two ids. */
export function isSameFinding(a: string, b: string, byOracle: boolean): boolean {
  const theirs = b.split('-');
  return a.split('-')[byOracle ? 'some' : 'every']((part, index) => part === theirs[index]);
}

function familyOf({ action }: Step): string {
  return action === 'overtake' ? 'delay' : action;
}

/** It hits every stream, and the delivery only says when. */
function isGlobal({ action }: Step): boolean {
  return FAULTS[action].pausesJourney === true && action !== 'status';
}

function hitTheSame(a: Step, b: Step): boolean {
  return isGlobal(a) || isGlobal(b) ? a.action === b.action && a.service === b.service : onOneStream(a, b);
}

function onOneStream(a: Step, b: Step): boolean {
  const [mine, theirs] = [streamOf(a.at).split('/'), streamOf(b.at).split('/')];
  const differing = [...mine.keys()].filter((index) => mine[index] !== theirs[index]);
  // An id may be a plain word, as in /api/chats/NAME/stream.
  const isName = (index: number): boolean => index > 2 && index < mine.length - 1;
  return mine.length === theirs.length && differing.length <= 1 && differing.every(isName);
}
