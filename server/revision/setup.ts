import { inheritedEnv } from '../process/environment.js';
import { keyOf, type ProcessPlan } from '../process/launcher.js';
import { movePaths, unlessOnlyToday } from '../process/moved-paths.js';
import { RunFolder } from '../process/run-folder.js';
import { runToEnd } from '../process/shell.js';
import { exclusively } from '../system/lock.js';

/** Runs a process's `setup`. It gets no `env`: one run of it serves every test and side that shares the directory. */
export async function runSetup(plan: Omit<ProcessPlan, 'env' | 'revised'>): Promise<void> {
  const { name, config, cwd, move } = plan;
  const { setup, setupTimeoutMs: timeoutMs = 600_000 } = config;
  if (!setup) return;
  const folder = new RunFolder();
  const options = { cwd, env: inheritedEnv(plan), log: folder.log, key: `${keyOf(name)}.setup`, timeoutMs };
  // Two runs in one folder must not install or build over each other.
  await exclusively(`setup ${cwd}`, () => runToEnd(movePaths(setup, move, unlessOnlyToday), options)).finally(() =>
    folder.remove(),
  );
}
