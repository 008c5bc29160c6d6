import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Revision } from '../config.js';
import { checkRevision } from '../validate.js';
import { partsOf } from './label.js';
import { findPatch } from './patch.js';
import { commitOf } from './ref.js';
import { findDir } from './resolve.js';

/** Throws if a flag's revision is malformed or names something that does not exist. It needs no browser or worker. */
export async function checkFlag(flag: string, revision: Revision, configFile: string): Promise<void> {
  checkRevision(flag, revision);
  const configDir = path.dirname(configFile);
  const { ref, dir, patch = [] } = partsOf(revision);
  if (dir) findDir(configDir, dir);
  for (const name of [patch].flat()) findPatch(configDir, name);
  // With a `cwd`, the app may be in another repository. Only a worker, which has loaded the config, can tell.
  if (ref && !/\bcwd\b/.test(readFileSync(configFile, 'utf8'))) await commitOf(configDir, ref);
}
