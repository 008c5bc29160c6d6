import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { HoldframeError } from '../model/errors.js';
import { upFrom } from '../system/paths.js';

export interface GitOptions {
  env?: Record<string, string>;
  input?: string | Buffer;
}

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

// With these, work on a private index runs none of the user's hooks and writes nothing to their repository.
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'core.sparseCheckout=false',
  'index.sparse=false',
];
// Git sets these for its hooks, from which a test run may have been started.
const LOCATORS = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX', 'GIT_COMMON_DIR'];
const TIMEOUT_MS = 600_000;

export function tryGit(cwd: string, args: string[], { env, input }: GitOptions = {}): Promise<GitResult> {
  const inherited = Object.entries(process.env).filter(([name]) => !LOCATORS.includes(name));
  const options = { cwd, env: { ...Object.fromEntries(inherited), ...env }, maxBuffer: 1 << 30, timeout: TIMEOUT_MS };
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  return new Promise((resolve) => {
    const child = execFile('git', [...settings, ...args], options, (error, stdout, stderr) => {
      const missing = error?.code === 'ENOENT' ? 'git is not installed, or not on PATH.' : undefined;
      resolve({ ok: !error, stdout, stderr: missing ?? (stderr.trim() || (error?.message ?? '')) });
    });
    // Git may end without reading its input. Its exit code tells what happened.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Returns the output without its last line break. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, options);
  if (!ok) throw new HoldframeError(`git ${args.find((word) => /^\w[\w-]*$/.test(word))} failed in ${cwd}:\n${stderr}`);
  return stdout.replace(/\n$/, '');
}

/** The top of the repository that tracks this folder. One that ignores the folder knows nothing of it. */
export async function repositoryOf(dir: string): Promise<string | undefined> {
  const existing = upFrom(dir).find((folder) => existsSync(folder))!;
  const [top, ignored] = await Promise.all([
    tryGit(existing, ['rev-parse', '--show-toplevel']),
    tryGit(existing, ['check-ignore', '--quiet', existing]),
  ]);
  const root = top.stdout.replace(/\n$/, '');
  return top.ok && (!ignored.ok || root === existing) ? root : undefined;
}

export async function tryCommit(root: string, ref: string): Promise<string | undefined> {
  // In two steps, because a suffix would become part of a search such as `:/fix`.
  const named = await tryGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', ref]);
  if (!named.ok) return undefined;
  const commit = await tryGit(root, ['rev-parse', '--verify', '--quiet', `${named.stdout.trim()}^{commit}`]);
  return commit.ok ? commit.stdout.trim() : undefined;
}

/** Whether any tracked file differs from HEAD. Without the first flag, `status` would rewrite the user's index. */
export async function isModified(root: string): Promise<boolean> {
  return (await tryGit(root, ['--no-optional-locks', 'status', '--porcelain', '--untracked-files=no'])).stdout !== '';
}
