import { scrubber } from '../fixtures/evidence/scrub.js';
import type { Plan } from './playwright/messages.js';

export type Scrub = (text: string) => string;

/** For text that no worker has scrubbed: titles, the command, Playwright's own errors. */
export function scrubberFor({ configDir, redact }: Plan): Scrub {
  return scrubber({ paths: [configDir, process.cwd()], redact });
}
