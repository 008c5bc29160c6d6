import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt } from './attempt.js';

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** When it started, in the system's units. Ids are reused, so only both together name a process. */
  start: number;
  /** It is listed until it is reaped, which in a container with no init is never. */
  dead: boolean;
  /** It is partway through its exit, with some of its sockets closed and others still open. */
  exiting: boolean;
}

const HAS_PROC = existsSync('/proc/self/stat');
const PF_EXITING = 0x4;
const TCP_LISTEN = '0A';

/** The start of each process at the last look, which spares reading the old ones again and again. */
let starts = new Map<number, number>();

export function processesSince(since: number): ProcessInfo[] {
  if (!HAS_PROC) return fromPs('-A').filter(({ start }) => start >= since);
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  const old = pids.filter((pid) => starts.get(pid)! < since);
  const read = pids.flatMap((pid) => (starts.get(pid)! < since ? [] : (processInfo(pid) ?? [])));
  starts = new Map([
    ...old.map((pid) => [pid, starts.get(pid)!] as const),
    ...read.map(({ pid, start }) => [pid, start] as const),
  ]);
  return read.filter(({ start }) => start >= since);
}

export function processInfo(pid: number): ProcessInfo | undefined {
  if (!HAS_PROC) return fromPs(`-p${pid}`)[0];
  const stat = readProc(`${pid}/stat`);
  if (!stat) return undefined;
  // The fields are counted from the end of the name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const at = (index: number): number => Number(fields[index]);
  const dead = fields[0] === 'Z' || fields[0] === 'X';
  // The last thread to go closes the sockets, and the first may be a zombie by then.
  return {
    pid,
    parent: at(1),
    group: at(2),
    start: at(19),
    dead,
    exiting: dead ? at(17) > 1 : (at(6) & PF_EXITING) !== 0,
  };
}

/** Looks once, and then tells the TCP ports on which any process listens. */
export const listeningPorts = HAS_PROC ? portsByProc : portsByLsof;

export function portsByLsof(): (pid: number) => number[] {
  const { stdout } = spawnSync('lsof', ['-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn'], { encoding: 'utf8' });
  const listed = (stdout ?? '').split(/^p/m);
  return (pid) => (listed.find((one) => parseInt(one) === pid)?.match(/(?<=^n.*:)\d+$/gm) ?? []).map(Number);
}

function portsByProc(): (pid: number) => number[] {
  const rows = `${readProc('net/tcp')}${readProc('net/tcp6')}`.split('\n').map((row) => row.trim().split(/ +/));
  const listening = rows.filter((row) => row[3] === TCP_LISTEN);
  const ports = new Map(listening.map((row) => [`socket:[${row[9]}]`, parseInt(row[1]!.split(':')[1]!, 16)]));
  return (pid) =>
    (attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap(
      (fd) => ports.get(attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? '') ?? [],
    );
}

/** Empty where the process has ended or is another user's, and on systems with no /proc. */
export function readProc(file: string): string {
  return attempt(() => readFileSync(`/proc/${file}`, 'latin1')) ?? '';
}

function fromPs(selection: string): ProcessInfo[] {
  const options = { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' } } as const;
  const { stdout } = spawnSync('ps', [selection, '-o', 'pid=,ppid=,pgid=,stat=,lstart='], options);
  return [...(stdout ?? '').matchAll(/(\d+) +(\d+) +(\d+) +(\S+) +(.+)/g)].map(
    ([, pid, parent, group, state, start]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      start: Date.parse(`${start} UTC`),
      dead: state!.startsWith('Z'),
      exiting: false,
    }),
  );
}
