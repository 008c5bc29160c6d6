import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Schedule } from '../../core/stored/schedule.js';
import type { Side } from '../../server/process/config.js';
import { git, repositoryOf, tryCommit } from '../../server/revision/git.js';
import { scratchDir } from '../../server/system/paths.js';
import { EARLIER_ENV } from '../playwright/earlier-files.js';

/**
 * Chooses the tests for the next Playwright. Both sides run those of the working tree, unless the race is the test's
 * own: then before runs them as its commit has them, so that a mended test can be the fix.
 */
export async function chooseTests({ asWritten }: Schedule, side: Side, before = 'HEAD'): Promise<void> {
  delete process.env[EARLIER_ENV];
  const root = side === 'before' && asWritten?.whose === 'test' && (await repositoryOf(process.cwd()));
  const commit = root && (await tryCommit(root, before));
  if (!commit) return;
  const changed = await git(root, ['diff', '--name-only', '-z', '--no-renames', '--diff-filter=M', commit]);
  const texts: Record<string, string> = {};
  for (const file of changed.split('\0').filter((name) => /\.[cm]?[jt]sx?$/.test(name)))
    texts[join(root, file)] = await git(root, ['show', `${commit}:${file}`]);
  const list = (process.env[EARLIER_ENV] = join(scratchDir('calls'), `earlier-${process.pid}.json`));
  writeFileSync(list, JSON.stringify(texts), { mode: 0o600 });
  process.once('exit', () => rmSync(list, { force: true }));
}
