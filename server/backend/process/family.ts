import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isRunning } from '../lock.js';
import { poll } from '../poll.js';

/** Inherited by all that a command starts, so that a child which leaves the process group can still be found. */
export const FAMILY_ENV = 'HOLDFRAME_PROCESS';

/** A command's process, and all that it started. */
export interface Family {
  mark: string;
  /** The process group. Unknown until the command has been spawned. */
  group?: number;
  /** Processes known not to belong, which saves looking at each of them again. */
  strangers?: Set<number>;
  /** Those found so far. A child with a group and an environment of its own is known only by its parent. */
  members?: Set<number>;
}

const HAS_PROC = existsSync('/proc/self/stat');

export function allPids(): number[] {
  return HAS_PROC ? readdirSync('/proc').map(Number).filter(Boolean) : [];
}

/** A dead process is listed until it is reaped, which in a container with no init is never. */
export function isZombie(pid: number): boolean {
  return statOf(pid)?.dead ?? false;
}

/** What to signal to reach each living member once: the group as a negative id, then those that left it. */
function targetsOf(family: Family): number[] {
  const { mark, group, strangers } = family;
  if (!HAS_PROC) return group && isRunning(-group) ? [-group] : [];
  const members = (family.members ??= new Set());
  const targets = new Set<number>();
  for (const pid of allPids()) {
    const stat = strangers?.has(pid) ? undefined : statOf(pid);
    if (!stat || stat.dead) continue;
    const related = stat.group === group || members.has(pid) || members.has(stat.parent);
    if (!related && !readProc(pid, 'environ').includes(`${FAMILY_ENV}=${mark}`)) continue;
    members.add(pid);
    targets.add(stat.group === group ? -group : pid);
  }
  return [...targets];
}

/** Returns whether anyone was left to signal. */
export function signalFamily(family: Family, signal: NodeJS.Signals): boolean {
  const targets = targetsOf(family);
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
export async function endFamily(family: Family, signal: NodeJS.Signals = 'SIGKILL', graceMs = 0): Promise<void> {
  if (signal !== 'SIGKILL') {
    signalFamily(family, signal);
    await poll(graceMs, () => targetsOf(family).length === 0);
  }
  await poll(10_000, () => !signalFamily(family, 'SIGKILL'));
}

function statOf(pid: number): { dead: boolean; parent: number; group: number } | undefined {
  const stat = readProc(pid, 'stat');
  if (!stat) return undefined;
  // The fields are counted from the end of the name, which may hold spaces and brackets.
  const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { dead: state === 'Z' || state === 'X', parent: Number(parent), group: Number(group) };
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return ''; // It has ended, or it is another user's.
  }
}
