import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { upFrom } from '../../server/system/paths.js';
import { readText } from '../../server/system/text-file.js';
import { HoldframeError, messageOf } from '../../server/model/errors.js';

/** How the app seems to start. */
export interface Guess {
  /** What was found: `Vite, from the "dev" script`. */
  found: string;
  /** A shell command. */
  command: string;
  /** The port is added to the command after this. Without it, the app must read `PORT`. */
  portFlag?: string;
  setup?: string;
  /** It compiles as it starts, into files that two copies would fight over. */
  slow?: boolean;
  advice?: string;
}

export const READS_PORT = 'The app must listen on the port in the PORT environment variable.';

interface Manifest {
  scripts?: Record<string, unknown>;
}

/** What can be learnt about a project by reading it. None of its code is run. */
export class Project {
  private readonly manifest: Manifest;

  constructor(readonly dir: string) {
    try {
      this.manifest = (JSON.parse(this.read('package.json') ?? '{}') as Manifest | null) ?? {};
    } catch (error) {
      throw new HoldframeError(`package.json is not valid JSON (${messageOf(error)}). Mend it, and run init again.`);
    }
  }

  has(path: string): boolean {
    return existsSync(join(this.dir, path));
  }

  read(file: string): string | undefined {
    if (!this.has(file) || !statSync(join(this.dir, file)).isFile()) return undefined;
    return readText(join(this.dir, file));
  }

  list(folder: string): string[] {
    const path = join(this.dir, folder);
    return this.has(folder) && statSync(path).isDirectory() ? readdirSync(path).sort() : [];
  }

  script(name: string): string | undefined {
    const script = this.manifest.scripts?.[name];
    return typeof script === 'string' ? script : undefined;
  }

  /** The name of `playwright.config.*` or `holdframe.config.*`, if there is one. */
  config(tool: 'playwright' | 'holdframe'): string | undefined {
    return this.list('.').find((file) => file.replace(/\.[cm]?[jt]s$/, '') === `${tool}.config`);
  }

  hasPackage(name: string): boolean {
    return upFrom(this.dir).some((dir) => existsSync(join(dir, 'node_modules', name)));
  }

  /** The branch that pull requests go to. Undefined without git, or before the first commit. */
  defaultBranch(): string | undefined {
    const remote = this.git('symbolic-ref', '--short', 'refs/remotes/origin/HEAD');
    const current = this.git('branch', '--show-current');
    const candidates = [remote?.replace(/^origin\//, ''), remote, 'main', 'master', 'trunk', current];
    return candidates.find((ref) => ref && this.git('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`));
  }

  /** Whether this is a git repository that would offer to commit the path. */
  tracks(path: string): boolean {
    return this.git('rev-parse', '--git-dir') !== undefined && this.git('check-ignore', path) === undefined;
  }

  private git(...args: string[]): string | undefined {
    const { status, stdout } = spawnSync('git', args, { cwd: this.dir, encoding: 'utf8' });
    return status === 0 ? stdout.trim() : undefined;
  }
}

export function portAdvice(project: Project, file: string | undefined): string | undefined {
  return file && /\bPORT\b/.test(project.read(file) ?? '') ? undefined : READS_PORT;
}
