import { OLDEST } from '../../fixtures/playwright/probe.js';
import { bare, shell } from '../support/packed.js';

/** A project that has only the oldest Playwright that holdframe works with. */
export async function oldestPlaywright() {
  const project = bare({});
  await shell(project, 'npm', 'install', '--prefer-offline', '--no-audit', `@playwright/test@${OLDEST}`);
  return project;
}
