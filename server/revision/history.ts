import { cpSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Copy } from './copy.js';
import { git } from './git.js';

/** Makes a copy a repository at `commit`, for a build that asks git for its version. It only reads the user's objects. */
export async function addHistory({ root, dir }: Copy, commit: string): Promise<void> {
  const facts = await git(root, [
    'rev-parse',
    '--show-object-format',
    '--git-path',
    'objects',
    '--git-path',
    'shallow',
  ]);
  const [format, objects, shallow] = facts.split('\n') as [string, string, string];
  const own = (file: string): string => path.join(dir, '.git', file);
  await git(dir, ['init', '--quiet', '--template=', `--object-format=${format}`]);
  writeFileSync(own('objects/info/alternates'), `${path.resolve(root, objects)}\n`);
  if (existsSync(path.resolve(root, shallow))) cpSync(path.resolve(root, shallow), own('shallow'));
  const tags = await git(root, ['for-each-ref', '--format=update %(refname) %(objectname)', 'refs/tags']);
  await git(dir, ['update-ref', '--no-deref', '--stdin'], { input: `${tags}\nupdate HEAD ${commit}\n`.trimStart() });
  await git(dir, ['read-tree', commit]);
}
