import { bare, shell } from '../support/packed.js';
import { Project, ROOT } from '../support/project.js';

export const OLDEST: string = JSON.parse(new Project(ROOT).read('package.json')).peerDependencies[
  '@playwright/test'
].slice(2);

/** A project that has only the oldest Playwright of the peer range installed. */
export async function oldestPlaywright() {
  const project = bare({});
  await shell(project, 'npm', 'install', '--prefer-offline', '--no-audit', `@playwright/test@${OLDEST}`);
  return project;
}
