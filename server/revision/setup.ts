import { mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import { exclusively } from '../system/lock.js';
import { scratchDir } from '../system/paths.js';
import { keyOf, type ProcessPlan } from '../process/launcher.js';
import { Log } from '../process/log.js';
import { runToEnd } from '../process/shell.js';
import { atExit } from '../process/watchdog.js';

const SETUP_TIMEOUT_MS = 600_000;

/** Runs a process's `setup`. It gets no `env`: one run of it serves every test and side that shares the directory. */
export async function runSetup({ name, config, cwd }: Pick<ProcessPlan, 'name' | 'config' | 'cwd'>): Promise<void> {
  const { setup, setupTimeoutMs: timeoutMs = SETUP_TIMEOUT_MS } = config;
  if (!setup) return;
  const key = `${keyOf(name)}.setup`;
  const dir = mkdtempSync(path.join(scratchDir('state'), 'setup-'));
  const forget = atExit({ remove: dir });
  const log = new Log(path.join(dir, 'output.log'));
  try {
    // Two runs in one folder must not install or build over each other.
    await exclusively(`setup ${cwd}`, () =>
      runToEnd(setup, { cwd, env: {}, log, key, timeoutMs, timeoutKey: `${key}TimeoutMs` }),
    );
  } finally {
    log.close();
    rmSync(dir, { recursive: true });
    forget();
  }
}
