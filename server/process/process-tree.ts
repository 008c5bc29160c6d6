import { poll } from '../system/poll.js';
import { listeningPorts, processesSince, processInfo, readProc, type ProcessInfo } from '../system/processes.js';

/** Inherited by all that a command starts, so that a child which leaves the process group can still be found. */
export const TREE_ENV = 'HOLDFRAME_PROCESS';

/** A command's process, and all that it started. */
export interface ProcessTree {
  /** The value of TREE_ENV. */
  id: string;
  /** The process group. Unknown until the command has been spawned. */
  group?: number;
  /** The start of each member found so far, by pid. Another start means that a stranger has reused the pid. */
  starts: Record<number, number>;
}

/** `ownGroup` says that the group is known to be the tree's. Else it counts only while a member is in it. */
export function membersOf({ id, group, starts }: ProcessTree, ownGroup = false): ProcessInfo[] {
  const all = processesSince(starts[group ?? 0] ?? 0);
  const isKnown = ({ pid, start }: ProcessInfo): boolean =>
    starts[pid] === start || readProc(`${pid}/environ`).includes(`${TREE_ENV}=${id}`);
  const known = all.filter(isKnown);
  const grouped = ownGroup || known.some((member) => member.group === group);
  const members = withChildren([...known, ...all.filter((other) => grouped && other.group === group)], all);
  for (const { pid, start } of members) starts[pid] = start;
  return members;
}

function withChildren(parents: ProcessInfo[], all: ProcessInfo[]): ProcessInfo[] {
  const found = new Set(parents);
  for (const { pid } of found) for (const other of all) if (other.parent === pid) found.add(other);
  return [...found];
}

function living(tree: ProcessTree): ProcessInfo[] {
  return membersOf(tree).filter(({ dead }) => !dead);
}

/** Signals each living member once. Returns whether there was one. */
export function signalTree(tree: ProcessTree, signal: NodeJS.Signals): boolean {
  const targets = new Set(living(tree).map(({ pid, group }) => (group === tree.group ? -group : pid)));
  for (const target of targets) send(target, signal);
  return targets.size > 0;
}

/** Sends `signal`, and kills whatever is left after `graceMs`. Resolves once all are gone. */
export async function endTree(tree: ProcessTree, signal: NodeJS.Signals = 'SIGKILL', graceMs = 0): Promise<void> {
  if (signal !== 'SIGKILL') {
    signalTree(tree, signal);
    await poll(graceMs, () => living(tree).length === 0);
  }
  await killServers(tree);
  await poll(10_000, () => !signalTree(tree, 'SIGKILL'));
}

/**
 * Kills what listens while the npm or the shell that wraps it can still reap it. As an orphan it might stay listed, and
 * a server that keeps its pid in a lock file, as Vite does, would then take it for alive and refuse to start again.
 */
async function killServers(tree: ProcessTree): Promise<void> {
  const members = living(tree);
  if (members.length < 2) return;
  const portsOf = listeningPorts();
  const doomed = withChildren(
    members.filter(({ pid }) => portsOf(pid).length > 0),
    members,
  );
  for (const { pid } of doomed) send(pid, 'SIGKILL');
  const wrappers = new Set(members.filter((member) => !doomed.includes(member)).map(({ pid }) => pid));
  await poll(1000, () => doomed.every(({ pid }) => !wrappers.has(processInfo(pid)?.parent ?? 0)));
}

function send(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch (error) {
    // ESRCH: it ended meanwhile. EPERM: macOS says so of a group that has only zombies.
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}
