import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { Env, RevisionInfo, Revisions, ServiceConfig } from '../process/config.js';
import type { Processes } from '../process/merge.js';
import type { RunMemory } from '../system/once.js';

/** The user's project, as one run sees it. */
export interface Project {
  configDir: string;
  processes: Processes;
  /** Where Playwright and holdframe write. These are no part of any revision. */
  outputDirs: string[];
  memory: RunMemory;
  packages?: Revisions['packages'];
}

/** What a revision resolves to. It is plain data, so that every worker of a run gets the same. */
export interface Source {
  info: RevisionInfo;
  env: Env;
  url?: string;
  /** A place in the working tree, and the same place in this revision before any copying. */
  from: string;
  to: string;
  /** The top of the repository, or of the plain folder, that `to` is in. */
  root: string;
  /** Set when it needs a copy. */
  copy?: {
    /** The git tree of its files. */
    tree: string;
    /** It is a commit, so what was built in the working tree does not belong with it. */
    committed: boolean;
    /** Tells apart spare copies of the same files. */
    slot?: number;
    warning?: string;
  };
}

/** Where a process runs in the working tree. */
export function cwdOf({ configDir }: Pick<Project, 'configDir'>, { cwd = '.' }: ServiceConfig = {}): string {
  return real(path.resolve(configDir, cwd));
}

/** The path without links, as git reports it, even if its end does not exist. */
export function real(file: string): string {
  return existsSync(file) ? realpathSync(file) : path.join(real(path.dirname(file)), path.basename(file));
}

/** The processes of one side. A deployment takes the place of the app, and of all that would start it. */
export function processesAt({ processes }: Project, { url }: Source): Processes {
  if (!url) return processes;
  const { ready, readyTimeoutMs, scope, gatewayPort } = processes.get('app')!;
  const app = { url, ready: typeof ready === 'string' ? ready : undefined, readyTimeoutMs, scope, gatewayPort };
  return new Map([...processes, ['app', app]]);
}

/** Whether a revision's files and variables have any effect on this process. */
export function followsRevision({ command, start, source }: ServiceConfig): boolean {
  return Boolean(command ?? start) && source !== 'working-tree';
}
