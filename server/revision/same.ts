import { readdirSync, readFileSync, readlinkSync, type Dirent } from 'node:fs';
import path from 'node:path';
import type { Env, ServiceConfig } from '../process/config.js';
import { LEFTOVERS } from './outputs.js';
import { followsRevision, processesAt, type Project, type Source } from './project.js';
import { treeOnDisk } from './resolve.js';

/** Whether two sides would run the same files with the same variables at the same address. */
export async function isSame(project: Project, a: Source, b: Source): Promise<boolean> {
  const [ofA, ofB] = [processesAt(project, a), processesAt(project, b)];
  const addressOf = (url?: string): string | undefined => url && new URL(url).href;
  if (addressOf(ofA.get('app')?.url) !== addressOf(ofB.get('app')?.url)) return false;
  const followers = [...ofA.values(), ...ofB.values()].filter(followsRevision);
  if (followers.length === 0) return true;
  if (!followers.every((config) => sameEnv(config, a.env, b.env))) return false;
  if (!a.copy && !b.copy) {
    return a.to === b.to || project.memory.once(['same', ...[a.to, b.to].sort()], async () => sameFiles(a.to, b.to));
  }
  const treeOf = async ({ copy, root }: Source): Promise<string> => copy?.tree ?? treeOnDisk(project, root);
  return (await treeOf(a)) === (await treeOf(b));
}

function sameEnv({ env, webServer }: ServiceConfig, a: Env, b: Env): boolean {
  // What a function would return is unknown here, so a variable that only one side sets counts as a difference.
  const base = typeof env === 'function' ? undefined : { ...process.env, ...webServer?.env, ...env };
  const valueOf = (side: Env, name: string): string | undefined | null =>
    name in side ? side[name]?.toString() : base ? base[name]?.toString() : null;
  return Object.keys({ ...a, ...b }).every((name) => valueOf(a, name) === valueOf(b, name));
}

/** Directories run as they are, so what git would ignore counts too: builds and installed packages. */
function sameFiles(a: string, b: string): boolean {
  const entriesOf = (dir: string): Dirent[] =>
    readdirSync(dir, { withFileTypes: true })
      .filter(({ name }) => name !== '.git' && !LEFTOVERS.includes(name))
      .sort((x, y) => Number(x.isDirectory()) - Number(y.isDirectory()) || x.name.localeCompare(y.name));
  const [inA, inB] = [entriesOf(a), entriesOf(b)];
  if (inA.length !== inB.length) return false;
  return inA.every((entry, index) => {
    const other = inB[index]!;
    if (entry.name !== other.name) return false;
    const [x, y] = [path.join(a, entry.name), path.join(b, entry.name)];
    if (entry.isDirectory()) return other.isDirectory() && sameFiles(x, y);
    if (entry.isSymbolicLink()) return other.isSymbolicLink() && readlinkSync(x) === readlinkSync(y);
    return !entry.isFile() || (other.isFile() && readFileSync(x).equals(readFileSync(y)));
  });
}
