import { scrubber, type Scrub } from '../fixtures/evidence/scrub.js';
import type { Plan } from './playwright/messages.js';

/** For text that no worker has scrubbed: titles, the command, Playwright's own errors. */
export function scrubberFor({ configDir, redact }: Plan): Scrub {
  return scrubber({ paths: [configDir, process.cwd()], redact });
}
