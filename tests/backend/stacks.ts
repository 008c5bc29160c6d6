import { onTestFinished } from 'vitest';
import { Timeline } from '../../server/model/timeline.js';
import type { AppConfig } from '../../server/process/config.js';
import type { ProcessPlan } from '../../server/process/launcher.js';
import { processesOf } from '../../server/process/merge.js';
import { Stack } from '../../server/process/stack.js';
import { createProject } from '../support/project.js';

export const scratch = createProject({});

/** Runs an app in the scratch project, as one test of a worker would. */
export function started(app: AppConfig, side: Partial<ProcessPlan> = {}) {
  const plans = [...processesOf(app, undefined)];
  return running(plans.map(([name, config]) => ({ name, config, cwd: scratch.dir, env: {}, revised: false, ...side })));
}

export async function running(plans: ProcessPlan[]) {
  const stack = new Stack(plans);
  const deaths: string[] = [];
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= stack.close());
  onTestFinished(close);
  await stack.open({});
  await stack.begin({ timeline: new Timeline(), onDeath: (error) => deaths.push(error.message) });
  const app = stack.service('app');
  const base = () => (app.plan.config.webServer ? app.url : stack.urls.get('app'));
  const get = async (path: string) => (await fetch(base() + path, { headers: { connection: 'close' } })).json();
  return { stack, app, deaths, get, close };
}
