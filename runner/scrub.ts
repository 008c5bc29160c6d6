import type { Scrub } from '../fixtures/evidence/scrub.js';
import { scrub } from './output/door.js';
import type { Plan } from './playwright/messages.js';

/** The door, which has learnt the plan already. */
export const scrubberFor: (plan: Plan) => Scrub = () => scrub;
