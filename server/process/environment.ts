import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { npmRunPath } from 'npm-run-path';
import type { Env } from './config.js';

/** The variables of anything that runs in `cwd`, before the config's. */
export function inheritedEnv({ cwd }: { cwd: string }): Env {
  return {
    PYTHONUNBUFFERED: '1',
    // Else some dev servers open a browser, and Astro moves into the background when a coding agent runs it.
    BROWSER: 'none',
    ASTRO_DEV_BACKGROUND: '1',
    ASTRO_PREVIEW_BACKGROUND: '1',
    ...process.env,
    PATH: npmRunPath({ cwd, addExecPath: false }),
    PWD: cwd,
    // Playwright sets these for its workers.
    FORCE_COLOR: undefined,
    DEBUG_COLORS: undefined,
  };
}

export function isEnvFile(file: string): boolean {
  return /^\.env(\.|$)/.test(path.basename(file));
}

/** What the .env files of a folder set, which many servers read by themselves. Templates hold no real values. */
export function envFilesIn(dir: string): Env[] {
  const names = readdirSync(dir).filter((name) => isEnvFile(name) && !/example|sample|template/.test(name));
  const files = names.map((name) => path.join(dir, name));
  return files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => parseEnv(new TextDecoder().decode(readFileSync(file))) as Env);
}
