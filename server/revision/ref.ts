import { existsSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError, nearestWord } from '../model/errors.js';
import { git, repositoryOf, tryCommit, tryGit } from './git.js';

/** The commit that a ref names in the repository of `dir`. */
export async function commitOf(dir: string, ref: string): Promise<string> {
  const root = await repositoryOf(dir);
  if (!root) {
    const why = (await tryGit(path.parse(dir).root, ['--version'])).stderr || (await whyNoRepository(dir));
    throw new HoldframeError(
      `The revision '${ref}' is a git ref, but no git repository tracks the app's folder. ` +
        `For a directory, write './${ref}'.\n${why}`.trimEnd(),
    );
  }
  const commit = await tryCommit(root, ref);
  if (commit) return commit;
  throw new HoldframeError(`Unknown git ref '${ref}'. ${await adviceOn(root, dir, ref)}`);
}

async function whyNoRepository(dir: string): Promise<string> {
  return existsSync(dir) ? (await tryGit(dir, ['rev-parse', '--git-dir'])).stderr : '';
}

async function adviceOn(root: string, dir: string, ref: string): Promise<string> {
  const remotes = (await git(root, ['remote'])).split('\n').filter(Boolean);
  const remote = remotes.find((name) => ref.startsWith(`${name}/`)) ?? remotes[0] ?? 'origin';
  if (await tryCommit(root, `${remote}/${ref}`)) return `Did you mean '${remote}/${ref}'?`;
  if (existsSync(path.resolve(dir, ref))) return `For the directory or patch of that name, write './${ref}'.`;

  if ((await git(root, ['rev-parse', '--is-shallow-repository'])) === 'true') {
    return `This clone is shallow. Fetch it with:\n  git fetch ${fetchArguments(remote, ref)}`;
  }
  const names = await git(root, ['for-each-ref', '--format=%(refname:short)']);
  const near = nearestWord(ref, names.split('\n').filter(Boolean));
  if (near) return `Did you mean '${near}'?`;
  const fetch = remotes.length > 0 ? `, or get it with \`git fetch ${remote}\`` : '';
  return `Check its name with \`git branch --all\` or \`git log\`${fetch}.`;
}

/** A shallow clone follows one branch, so the line has to say under which name to store another. */
function fetchArguments(remote: string, ref: string): string {
  const [, name = '', steps] = /^(.*?)([~^].*)?$/.exec(ref) ?? [];
  if (/^[0-9a-f]{40}$/.test(ref)) return `--depth=1 ${remote} ${ref}`;
  if (/^([0-9a-f]{7,40}|HEAD|@)$/.test(name) || !/^\w[\w./+-]*$/.test(name)) return `--unshallow ${remote}`;
  const depth = steps ? '--unshallow' : '--depth=1';
  if (name.startsWith(`${remote}/`)) return `${depth} ${remote} ${name.slice(remote.length + 1)}:refs/remotes/${name}`;
  if (/^v?\d+\.\d/.test(name)) return `${depth} ${remote} tag ${name}`;
  return `${depth} ${remote} ${name}:${name}`;
}
