import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isRunning } from '../system/lock.js';
import { poll } from '../system/poll.js';

/** Inherited by all that a command starts, so that a child which leaves the process group can still be found. */
export const TREE_ENV = 'HOLDFRAME_PROCESS';

/** A command's process, and all that it started. */
export interface ProcessTree {
  id: string;
  /** The process group. Unknown until the command has been spawned. */
  group?: number;
  /** Processes known not to belong, which saves looking at each of them again. */
  strangers?: Set<number>;
  /** Those found so far. A child with a group and an environment of its own is known only by its parent. */
  members?: Set<number>;
}

interface Stat {
  pid: number;
  parent: number;
  group: number;
  dead: boolean;
  exiting: boolean;
}

const HAS_PROC = existsSync('/proc/self/stat');
const PF_EXITING = 0x4;

export function allPids(): number[] {
  return HAS_PROC ? readdirSync('/proc').map(Number).filter(Boolean) : [];
}

/** A dead process is listed until it is reaped, which in a container with no init is never. */
export function isZombie(pid: number): boolean {
  return statOf(pid)?.dead ?? false;
}

/** Whether a member is partway through its exit, with some of its sockets closed and others still open. */
export function hasExiting(tree: ProcessTree): boolean {
  return membersOf(tree).some(({ exiting }) => exiting);
}

function membersOf(tree: ProcessTree): Stat[] {
  const { id, group, strangers } = tree;
  const members = (tree.members ??= new Set());
  return allPids().flatMap((pid) => {
    const stat = strangers?.has(pid) ? undefined : statOf(pid);
    if (!stat) return [];
    const related = stat.group === group || members.has(pid) || members.has(stat.parent);
    if (!related && !readProc(pid, 'environ').includes(`${TREE_ENV}=${id}`)) return [];
    members.add(pid);
    return stat;
  });
}

/** What to signal to reach each living member once: the group as a negative id, then those that left it. */
function targetsOf(tree: ProcessTree): number[] {
  const { group } = tree;
  if (!HAS_PROC) return group && isRunning(-group) ? [-group] : [];
  const living = membersOf(tree).filter(({ dead }) => !dead);
  return [...new Set(living.map((stat) => (stat.group === group ? -group : stat.pid)))];
}

/** Returns whether anyone was left to signal. */
export function signalTree(tree: ProcessTree, signal: NodeJS.Signals): boolean {
  const targets = targetsOf(tree);
  for (const target of targets) {
    try {
      process.kill(target, signal);
    } catch (error) {
      // ESRCH: it ended meanwhile. EPERM: macOS says so of a group that has only zombies.
      if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
  return targets.length > 0;
}

/** Sends `signal`, and kills whatever is left after `graceMs`. Resolves once all are gone. */
export async function endTree(tree: ProcessTree, signal: NodeJS.Signals = 'SIGKILL', graceMs = 0): Promise<void> {
  if (signal !== 'SIGKILL') {
    signalTree(tree, signal);
    await poll(graceMs, () => targetsOf(tree).length === 0);
  }
  await poll(10_000, () => !signalTree(tree, 'SIGKILL'));
}

function statOf(pid: number): Stat | undefined {
  const stat = readProc(pid, 'stat');
  if (!stat) return undefined;
  // The fields are counted from the end of the name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [parent, group, flags, threads] = [1, 2, 6, 17].map((index) => Number(fields[index]));
  const dead = fields[0] === 'Z' || fields[0] === 'X';
  // The last thread to go closes the sockets, and the first may be a zombie by then.
  const exiting = dead ? threads! > 1 : (flags! & PF_EXITING) !== 0;
  return { pid, parent: parent!, group: group!, dead, exiting };
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return ''; // It has ended, or it is another user's.
  }
}
