import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { npmRunPath } from 'npm-run-path';
import { readText } from '../system/text-file.js';
import type { Env } from './config.js';
import type { ProcessPlan } from './launcher.js';
import { moveEnv } from './moved-paths.js';

/** The variables of anything that runs in `cwd`, before the config's. */
export function inheritedEnv({ cwd, move, lease }: Pick<ProcessPlan, 'cwd' | 'move' | 'lease'>): Env {
  const inherited = moveEnv(process.env, move);
  return {
    PYTHONUNBUFFERED: '1',
    // Else some dev servers open a browser, and Astro moves into the background when a coding agent runs it.
    BROWSER: 'none',
    ASTRO_DEV_BACKGROUND: '1',
    ASTRO_PREVIEW_BACKGROUND: '1',
    ...inherited,
    ...(move && lease && copyEnv(move.to)),
    PATH: npmRunPath({ cwd, path: String(inherited.PATH ?? ''), addExecPath: false }),
    PWD: cwd,
    // Playwright sets these for its workers.
    FORCE_COLOR: undefined,
    DEBUG_COLORS: undefined,
  };
}

/** Keeps the tools that run in a copy away from the user's files. */
function copyEnv(dir: string): Env {
  return {
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_CEILING_DIRECTORIES: path.dirname(dir),
    // These would install hard links into a store, whose files are the user's packages too.
    UV_LINK_MODE: 'copy',
    YARN_NM_MODE: 'classic',
    pnpm_config_package_import_method: 'clone-or-copy',
    // Older versions of pnpm read this name, which npm warns of.
    ...(existsSync(path.join(dir, 'pnpm-lock.yaml')) && { npm_config_package_import_method: 'clone-or-copy' }),
    // holdframe has compared the lock files already, and pnpm would install again over one package more.
    pnpm_config_verify_deps_before_run: 'false',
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
    .map((file) => parseEnv(readText(file)) as Env);
}
