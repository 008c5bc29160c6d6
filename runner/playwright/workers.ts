import { availableParallelism } from 'node:os';
import type { TestCase } from '@playwright/test/reporter';
import { takenServers } from '../../fixtures/config/web-servers.js';
import type { ProcessConfig } from '../../server/process/config.js';
import { declared, namesAddress } from './specs.js';

/**
 * The number of workers for a user who has set none. Runs mostly wait, above all in a failing check's time-out, so a
 * small machine gets more than Playwright's half of the cores. Runs that would share a port or a server get one.
 */
export function defaultWorkers(tests: TestCase[]): number {
  if (tests.some(sharesSomething)) return 1;
  const cores = availableParallelism();
  return Math.max(Math.min(2 * cores, 4), Math.floor(cores / 2));
}

function sharesSomething(test: TestCase): boolean {
  const project = test.parent.project()!;
  if (takenServers(project) ?? project.use.baseURL) return true;
  const apps = [...declared(test, 'app'), ...declared(test, 'appOverrides')];
  const processes: (ProcessConfig | undefined)[] = apps.flatMap((app) => [app, ...Object.values(app.services ?? {})]);
  return (
    processes.some((config) => config?.gatewayPort ?? config?.url) || declared(test, 'revisions').some(namesAddress)
  );
}
