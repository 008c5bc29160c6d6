import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Shows a shell command and runs it. Returns whether it succeeded. */
export function run(command, cwd = ROOT) {
  console.log(`$ ${command}`);
  return spawnSync(command, { shell: true, cwd, stdio: 'inherit' }).status === 0;
}

export function has(program) {
  return spawnSync(`command -v ${program}`, { shell: true, stdio: 'ignore' }).status === 0;
}

export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}
