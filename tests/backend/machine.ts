import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const SERVER_FILE = fileURLToPath(new URL('server.js', import.meta.url));
export const SERVER = `node '${SERVER_FILE}'`;

/** Those of the processes that still run. One that is dead but not yet reaped does not. */
export function living(pids: (number | string)[]) {
  const { stdout } = spawnSync('ps', ['-o', 'pid=,stat=', '-p', pids.join(',')], { encoding: 'utf8' });
  return [...stdout.matchAll(/(\d+) +[^Z ]/g)].map(([, pid]) => Number(pid));
}
