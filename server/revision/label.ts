import path from 'node:path';
import type { Env, Revision } from '../process/config.js';
import { isWithin } from '../system/paths.js';

export type RevisionParts = Exclude<Revision, string>;

/** Switches and version numbers. Any other value could be a secret. */
const HARMLESS = /^(|\d{1,3}|v?\d+\.\d+\.\d+|true|false|on|off|yes|no)$/i;

export function partsOf(revision: Revision = {}): RevisionParts {
  if (typeof revision !== 'string') return revision;
  return revision.startsWith('.') || path.isAbsolute(revision) ? { dir: revision } : { ref: revision };
}

/** How the evidence names a revision: `main + fix.patch`. It has no path of this machine. */
export function labelOf(configDir: string, { ref, dir, patch = [], env = {}, url }: RevisionParts): string {
  const place = url ? new URL(url).origin + new URL(url).pathname.replace(/\/$/, '') : dir && dirLabel(configDir, dir);
  const patches = [patch].flat().map((file) => path.basename(file));
  return [place ?? ref ?? 'working tree', ...patches, envLabel(env)].filter(Boolean).join(' + ');
}

function dirLabel(configDir: string, dir: string): string {
  const absolute = path.resolve(configDir, dir);
  if (isWithin(configDir, absolute)) return `./${path.relative(configDir, absolute)}`;
  return path.dirname(absolute) === path.dirname(configDir)
    ? path.relative(configDir, absolute)
    : path.basename(absolute);
}

export function envLabel(env: Env): string {
  const shown = ([name, value]: [string, Env[string]]): string => {
    if (value === undefined) return `no ${name}`;
    return HARMLESS.test(String(value)) && !/key|secret|token|pass|pin/i.test(name) ? `${name}=${value}` : `${name}=…`;
  };
  return Object.entries(env).map(shown).join(' ');
}
