import { spawn, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { pathToFileURL } from 'node:url';
import { HoldframeError } from '../model/errors.js';
import type { Env } from './config.js';
import { PACKAGE_ROOT } from '../system/paths.js';
import { signalTree, type ProcessTree } from './process-tree.js';

/** Something to undo if this process ends before it has tidied up. */
export type Chore = { kill: ProcessTree } | { run: string; cwd: string; env: Env } | { remove: string };

// A killed worker runs no exit hook, but its end closes this shell's input. The shell costs next to nothing, and
// starts Node only if the last line that it read still lists chores.
const SCRIPT = `chores='[]'
while IFS= read -r line; do chores=$line; done
[ "$chores" = '[]' ] || printf %s "$chores" | "$0" --input-type=module -e "$1" "$2"`;
const REAPER = `const { doChores } = await import(process.argv[1]);
doChores(JSON.parse((await import('node:fs')).readFileSync(0, 'utf8')));`;

/** Not `import.meta.url`, which in a spec is that of the bundle. */
const OWN_URL = pathToFileURL(`${PACKAGE_ROOT}/dist/server/process/watchdog.js`).href;

const chores = new Set<Chore>();
let watchdog: Socket | undefined;

/** Has the chore done when this process ends, however it ends. Returns the function that calls that off. */
export function atExit(chore: Chore): () => void {
  chores.add(chore);
  publishChores();
  return () => {
    if (chores.delete(chore)) publishChores();
  };
}

/** Latest first, so that a process is gone before its folder is. */
export function doChores(list: Chore[]): void {
  for (const chore of list.toReversed()) {
    if ('kill' in chore) {
      // Again and again, because a member may fork between the look and the signal.
      const deadline = performance.now() + 2000;
      while (signalTree(chore.kill, 'SIGKILL') && performance.now() < deadline);
    } else if ('run' in chore) {
      const env = chore.env as NodeJS.ProcessEnv;
      spawnSync(chore.run, { shell: true, cwd: chore.cwd, env, stdio: 'ignore', timeout: 30_000 });
    } else {
      rmSync(chore.remove, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}

/** Tells the watchdog of the chores as they are now. */
export function publishChores(): void {
  watchdog ??= startWatchdog();
  watchdog.write(`${JSON.stringify([...chores])}\n`);
}

function startWatchdog(): Socket {
  if (process.platform === 'win32') throw new HoldframeError('holdframe needs Linux or macOS. On Windows, use WSL.');
  const child = spawn('/bin/sh', ['-c', SCRIPT, process.execPath, REAPER, OWN_URL], {
    detached: true, // Out of reach of Ctrl-C.
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
  });
  const input = child.stdin as Socket;
  // If someone ended the watchdog, the exit hook still stands.
  input.on('error', () => {});
  child.unref();
  input.unref();
  process.once('exit', () => {
    doChores([...chores]);
    chores.clear();
    publishChores();
  });
  return input;
}
