import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import { afterAll } from 'vitest';
import type { Results } from '../../runner/results.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export type Files = Record<string, string | Uint8Array>;

export interface RunOptions {
  env?: Record<string, string | undefined>;
  /** A folder inside the project. */
  cwd?: string;
  /** A command to run it under, such as `['xvfb-run', '-a']`. */
  under?: string[];
}

const made: string[] = [];
afterAll(() => {
  if (process.env.KEEP_PROJECTS) console.log(made.join('\n'));
  else for (const dir of made) rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
});

/**
 * Writes a tiny ESM project into a temporary folder, with the built `holdframe` and `@playwright/test` linked.
 * With `git`, the files are committed on `main`. It is removed after the test file, unless KEEP_PROJECTS is set.
 */
export function createProject(files: Files, options: { git?: boolean; name?: string } = {}): Project {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'holdframe-test-')));
  made.push(parent);
  const project = new Project(join(parent, options.name ?? 'project'));
  project.write({
    'package.json': '{ "private": true, "type": "module" }\n',
    '.gitignore': 'node_modules\n',
    ...files,
  });
  mkdirSync(project.path('node_modules/@playwright'), { recursive: true });
  symlinkSync(ROOT, project.path('node_modules/holdframe'));
  symlinkSync(join(ROOT, 'node_modules/@playwright/test'), project.path('node_modules/@playwright/test'));
  if (options.git) {
    project.git('init', '--initial-branch=main');
    project.commit('Start');
  }
  return project;
}

export class Project {
  constructor(readonly dir: string) {}

  path(file: string) {
    return join(this.dir, file);
  }

  write(files: Files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
  }

  read(file: string) {
    return readFileSync(this.path(file), 'utf8');
  }

  has(file: string) {
    return existsSync(this.path(file));
  }

  results(out = 'artifacts/latest'): Results {
    return JSON.parse(this.read(join(out, 'results.json')));
  }

  git(...args: string[]) {
    const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    return execaSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd: this.dir }).stdout;
  }

  /** Commits everything, and returns the commit's hash. */
  commit(message: string) {
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** Runs the real command line. It never rejects: look at `exitCode`, and at `all` for both streams. */
  holdframe(args: string[], options?: RunOptions) {
    return this.node([join(ROOT, 'bin/holdframe.js'), ...args], options);
  }

  /** Runs plain `playwright test`, like `holdframe`. */
  playwright(args: string[] = [], options?: RunOptions) {
    return this.node([join(ROOT, 'node_modules/@playwright/test/cli.js'), 'test', ...args], options);
  }

  private node(args: string[], { env, cwd = '.', under = [] }: RunOptions = {}) {
    const [file, ...rest] = [...under, process.execPath, ...args];
    const outer = { CI: undefined, GITHUB_STEP_SUMMARY: undefined, FORCE_COLOR: undefined, NO_COLOR: undefined };
    const cache = this.dir.startsWith(ROOT) ? join(tmpdir(), 'holdframe-test-cache') : join(dirname(this.dir), 'cache');
    return execa(file!, rest, {
      cwd: this.path(cwd),
      env: { ...outer, HOLDFRAME_CACHE_DIR: cache, ...env },
      all: true,
      reject: false,
    });
  }
}
