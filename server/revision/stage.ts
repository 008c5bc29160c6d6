import { randomUUID } from 'node:crypto';
import { appendFileSync, copyFileSync, existsSync, mkdirSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../model/errors.js';
import { isWithin } from '../system/paths.js';
import { git, repositoryOf, tryCommit, tryGit, type GitResult } from './git.js';
import { LEFTOVERS, marksOutput, PACKAGE_FOLDERS, SERVER_STATE } from './outputs.js';
import type { Project } from './project.js';

/**
 * A private git index for a repository or a plain folder. Its objects go to a store that belongs to the run, so the
 * user's own index, objects and refs are only read.
 */
export class Stage {
  private constructor(
    readonly root: string,
    private readonly project: Project,
    private readonly env: Record<string, string> & { GIT_INDEX_FILE: string },
    private readonly userIndex?: string,
  ) {}

  static async open(root: string, project: Project): Promise<Stage> {
    const { dir } = project.memory;
    const objects = path.join(dir, 'objects');
    mkdirSync(path.join(objects, 'info'), { recursive: true });
    const env = { GIT_INDEX_FILE: path.join(dir, `index-${randomUUID()}`), GIT_OBJECT_DIRECTORY: objects };
    if ((await repositoryOf(root)) !== root) {
      const gitDir = path.join(dir, 'plain.git');
      await project.memory.once(gitDir, () => git(dir, ['init', '--quiet', '--bare', '--template=', gitDir]));
      return new Stage(root, project, { ...env, GIT_DIR: gitDir, GIT_WORK_TREE: root });
    }
    const paths = await git(root, ['rev-parse', '--git-path', 'objects', '--git-path', 'index']);
    const [userObjects, userIndex] = paths.split('\n').map((file) => path.resolve(root, file));
    appendFileSync(path.join(objects, 'info', 'alternates'), `${userObjects}\n`);
    return new Stage(root, project, env, userIndex);
  }

  git(args: string[], input?: string): Promise<string> {
    return git(this.root, args, { env: this.env, input });
  }

  tryGit(args: string[], input?: Buffer): Promise<GitResult> {
    return tryGit(this.root, args, { env: this.env, input });
  }

  async list(...options: string[]): Promise<string[]> {
    return (await this.git(['ls-files', '-z', ...options])).split('\0').filter(Boolean);
  }

  /** Stages a commit or a tree. */
  async load(treeish: string): Promise<void> {
    await this.git(['read-tree', treeish]);
    await this.fetchMissing(treeish);
    await this.inlineSubmodules(async (inner, commit) => {
      if (await tryCommit(inner.root, commit)) return inner.load(commit);
      const folder = path.relative(this.root, inner.root);
      throw new HoldframeError(
        `The revision has the submodule ${folder} at a commit that this clone lacks, as a shallow one may. Fetch it with:\n` +
          `  git -C '${folder}' fetch --depth=1 origin ${commit}`,
      );
    });
  }

  /** Stages the files as they are on disk, untracked ones included. */
  async loadFiles(): Promise<void> {
    if (this.userIndex && existsSync(this.userIndex)) {
      // The user's index spares hashing what has not changed. Git needs its time to spot an edit made in the same second.
      const { atime, mtime } = statSync(this.userIndex);
      copyFileSync(this.userIndex, this.env.GIT_INDEX_FILE);
      utimesSync(this.env.GIT_INDEX_FILE, atime, mtime);
      const hidden = overlooked(await this.list('-v')).join('\0');
      for (const flag of hidden ? ['--no-skip-worktree', '--no-assume-unchanged'] : [])
        await this.git(['update-index', flag, '-z', '--stdin'], hidden);
      await this.git(['add', '--update']);
    }
    const skipped = [...LEFTOVERS, ...PACKAGE_FOLDERS, ...SERVER_STATE].map((name) => `--exclude=**/${name}`);
    const untracked = await this.list('--others', '--exclude-standard', ...skipped);
    const absolute = untracked.map((file) => path.join(this.root, file));
    const marked = absolute.filter(marksOutput).map((file) => path.dirname(file));
    const outputs = [...this.project.outputDirs, ...marked].filter((dir) => !isWithin(dir, this.root));
    const wanted = untracked.filter((_, index) => !outputs.some((dir) => isWithin(dir, absolute[index]!)));
    const files = wanted.filter((file) => !file.endsWith('/'));
    await this.git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], files.join('\0'));
    await this.inlineSubmodules((inner) => inner.loadFiles());
  }

  tree(): Promise<string> {
    return this.git(['write-tree']);
  }

  /** A partial clone would otherwise fetch each file by itself, when it is first read. */
  private async fetchMissing(treeish: string): Promise<void> {
    const { stdout } = await this.tryGit([
      'config',
      '--get-regexp',
      '^(remote[.].*[.]promisor|extensions[.]partialclone)$',
    ]);
    const remote = /(?<=^remote\.).*(?=\.promisor true)|(?<=partialclone ).*/m.exec(stdout)?.[0];
    if (!remote) return;
    const missing = (await this.git(['rev-list', '--objects', '--missing=print', `${treeish}^{tree}`])).match(
      /(?<=^\?)\w+/gm,
    );
    const only = [
      '--no-tags',
      '--no-write-fetch-head',
      '--no-auto-gc',
      '--no-recurse-submodules',
      '--filter=blob:none',
    ];
    if (missing)
      await this.git(
        ['-c', 'fetch.negotiationAlgorithm=noop', 'fetch', remote, ...only, '--stdin'],
        missing.join('\n'),
      );
  }

  /** Puts the files of each checked-out submodule in the place of its commit, so that a copy has them. */
  private async inlineSubmodules(load: (inner: Stage, commit: string) => Promise<void>): Promise<void> {
    for (const entry of await this.list('--stage')) {
      const [, commit, folder] = /^160000 (\w+) \d\t(.*)$/s.exec(entry) ?? [];
      if (!commit || !folder) continue;
      if (!existsSync(path.join(this.root, folder, '.git'))) {
        // One that is not checked out is empty on both sides.
        if ((await git(this.root, ['ls-files', '--stage', '--', folder])).startsWith('160000')) continue;
        throw new HoldframeError(
          `The revision has a submodule ${folder}, which the working tree no longer has. Check that revision out with ` +
            '`git worktree add` and `git submodule update --init`, and name that directory as the revision.',
        );
      }
      const inner = await Stage.open(path.join(this.root, folder), this.project);
      await load(inner, commit);
      await this.git(['update-index', '--force-remove', '--', folder]);
      await this.git(['read-tree', '-i', `--prefix=${folder}/`, await inner.tree()]);
    }
  }
}

/** Of the lines of `git ls-files -v`, the files whose edits git was told to overlook. */
export function overlooked(lines: string[]): string[] {
  return lines.filter((line) => /^[Sa-z] /.test(line)).map((line) => line.slice(2));
}
