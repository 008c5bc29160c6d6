import { existsSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../model/errors.js';
import { git } from './git.js';
import { overlooked, type Stage } from './stage.js';

/**
 * Edits to a `skip-worktree` or `assume-unchanged` file are local settings, which a checkout of another commit keeps.
 * So does a copy, or its side would differ in a way that `git diff` does not show. Returns what to tell the user.
 */
export async function keepHiddenEdits(
  stage: Stage,
  ref: string,
  commit: string,
  onDisk: () => Promise<string>,
): Promise<string | undefined> {
  const flagged = overlooked((await git(stage.root, ['ls-files', '-v', '-z'])).split('\0'));
  const present = flagged.filter((file) => existsSync(path.join(stage.root, file)));
  if (present.length === 0) return undefined;
  const changed = async (tree: string): Promise<string[]> =>
    (await stage.git(['diff-tree', '-r', '-z', '--name-only', 'HEAD', tree]))
      .split('\0')
      .filter((file) => present.includes(file));
  const edited = await changed(await onDisk());
  if (edited.length === 0) return undefined;
  const remedy =
    'If they are part of your change, clear the flag: `git update-index --no-skip-worktree FILE`, or `--no-assume-unchanged`.';
  const clashing = (await changed(commit)).filter((file) => edited.includes(file));
  if (clashing.length > 0) {
    throw new HoldframeError(
      `Git is told to overlook your edits to ${clashing.join(', ')}, and ${ref} has another version, so they cannot be kept on both sides. ${remedy}`,
    );
  }
  await stage.git(['update-index', '--', ...edited]);
  return `Git is told to overlook your edits to ${edited.join(', ')}, so the copy of ${ref} has them too. ${remedy}`;
}
