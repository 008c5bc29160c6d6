import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { vi } from 'vitest';
import type { AppConfig, Revision } from '../../server/process/config.js';
import { processesOf } from '../../server/process/merge.js';
import { RunMemory } from '../../server/system/once.js';
import { planRevision } from '../../server/revision/plan.js';
import { resolve } from '../../server/revision/resolve.js';
import { isSame } from '../../server/revision/same.js';
import type { Project } from '../support/project.js';

/** One run's view of a project: where each revision would run. Runs on one project share a cache. */
export function newRun(project: Project, app: AppConfig = {}, folder = '.', packages?: 'working-tree') {
  vi.stubEnv('HOLDFRAME_CACHE_DIR', join(dirname(project.dir), 'cache'));
  const view = {
    configDir: join(project.dir, folder),
    processes: processesOf({ command: 'true', ...(app.url && { command: undefined }), ...app }, undefined),
    outputDirs: [],
    packages,
    memory: new RunMemory(randomUUID()),
  };
  return {
    async side(revision?: Revision, instrument?: string[], worker = 0) {
      const source = await resolve(view, revision, instrument);
      const plans = await planRevision(view, source, { worker });
      const { cwd } = plans[0]!;
      return {
        ...plans[0]!,
        plans,
        info: source.info,
        read: (file: string) => readFileSync(join(cwd, file), 'utf8'),
        run: (file: string, ...args: string[]) => execaSync(file, args, { cwd }).stdout,
      };
    },
    same: async (a?: Revision, b?: Revision) => isSame(view, await resolve(view, a), await resolve(view, b)),
  };
}

/** A patch that replaces the only line of a file. */
export function patchOf(file: string, from: string, to: string) {
  return `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;
}
