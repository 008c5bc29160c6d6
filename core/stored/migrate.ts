// Claims as earlier releases stored them, in schedules and in kept tests.
import { z } from 'zod';
import type { Claim } from '../properties/claim.js';
import { ORACLES, type Subject } from '../properties/violation.js';

export const firstClaimSchema = z.object({
  oracle: z.enum(ORACLES),
  check: z.string(),
  subject: z.object({
    symptom: z.string(),
    text: z.string(),
    place: z.string().optional(),
    tab: z.int().optional(),
    count: z.int().optional(),
  }),
});

const SYMPTOMS: Record<string, string> = {
  dropped: 'missing',
  outdated: 'missing',
  unshown: 'missing',
  unsaved: 'missing',
  error: 'extra',
  reverted: 'vanished',
};

/** Those were all about the end of a test. A tick was a text that began with a box, and `#` stood for any number. */
export function migrateClaim({ oracle, check, subject }: z.infer<typeof firstClaimSchema>): Claim {
  const { place, tab } = subject;
  const symptom = SYMPTOMS[subject.symptom] ?? subject.symptom;
  if (oracle === 'writes' || oracle === 'errors' || oracle === 'assertion') {
    return { oracle, check, about: { symptom, text: subject.text, place, count: subject.count } };
  }
  const text = subject.text.replaceAll('#', '‹number›');
  const [, box, label] = /^([☐☑]) (.*)/.exec(text) ?? [];
  const kind = /(^|>)(input|textarea|select)\b[^>]*$/.test(place ?? '') ? 'field' : 'text';
  const about: Subject = {
    symptom,
    place,
    tab,
    ...(box ? { kind: 'state', of: label, text: 'checked' } : { kind, text }),
  };
  if (oracle === 'flicker') return { oracle, check, about };
  // What only a reload showed should have been on the page.
  const moment = oracle === 'reload' && subject.symptom !== 'unshown' ? 'reloaded' : 'end';
  const isWanted = (symptom === 'missing' || symptom === 'reordered') !== (box === '☐');
  const wrong = isWanted ? 'missing' : symptom === 'missing' ? 'extra' : symptom;
  const count = isWanted || symptom === 'doubled' ? (subject.count ?? 1) : 0;
  return { oracle: moment === 'end' ? 'ending' : 'reload', check, about: { ...about, symptom: wrong, moment, count } };
}

export function claimOfPageError(signature: string): Claim {
  return { oracle: 'errors', check: `no uncaught ${signature}`, about: { symptom: 'uncaught', text: signature } };
}
