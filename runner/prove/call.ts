import { basename, isAbsolute, relative, resolve, sep } from 'node:path';
import { projectCommand } from '../../fixtures/package-manager.js';
import { scrub } from '../door.js';
import type { Selection, Shard } from '../playwright/messages.js';
import { quote } from '../terminal/quote.js';

/** A call of `holdframe prove`, with its paths as they were typed. */
export interface ProveCall {
  selection: Selection;
  before?: string;
  after?: string;
  repeat: number;
  schedule?: string;
  reset?: string;
  blockRemote?: boolean;
  out: string;
  shard?: Shard;
  headed?: boolean;
  pause?: boolean;
  recording?: boolean;
  assetsUrl?: string;
}

/** The shell command that gives the same verdicts on another machine. It leaves out the shard. */
export function commandOf({
  selection,
  before,
  after,
  repeat,
  schedule,
  reset,
  blockRemote,
}: Omit<ProveCall, 'out'>): string {
  const { filters, config, grep, start, projects = [] } = selection;
  const flags = [
    ['--before', before && portable(before, './')],
    ['--after', after && portable(after, './')],
    ['--repeat', String(repeat)],
    ['--schedule', schedule && portable(schedule)],
    ['--start', start],
    ['--reset', reset],
    ['--config', config && portable(config)],
    ['--grep', grep],
    ...projects.map((project) => ['--project', project]),
  ];
  const words = [
    ...filters.map((filter) => portable(filter)),
    ...flags.filter(([, value]) => value).flat(),
    ...(blockRemote ? ['--block-remote'] : []),
  ];
  return [projectCommand('holdframe prove'), ...words.map((word) => quote(scrub(word!)))].join(' ');
}

/** A command of `commandOf`, with its schedule at another path. */
export function withSchedule(command: string, path: string): string {
  return command.replace(/--schedule ((?:'[^']*'|\S)+)/, () => `--schedule ${quote(path)}`);
}

/** An absolute path as a relative one. Of a far one only the name is left, since the way there describes the machine. */
export function portable(path: string, prefix = ''): string {
  if (!isAbsolute(path)) return path;
  const way = relative('.', path).replaceAll(sep, '/');
  if (!way.startsWith('..') && !isAbsolute(way)) return prefix + way || '.';
  return /^\.\.(\/[^/]+)?$/.test(way) ? way : `./path/to/${basename(path)}`;
}

/** Workers resolve a directory against the config's folder, but on a command line it is relative to the shell's. */
export function absoluteRevision(revision: string | undefined): string | undefined {
  return revision?.startsWith('.') || isAbsolute(revision ?? '') ? resolve(revision!) : revision;
}
