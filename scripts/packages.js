import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fail, run } from './shell.js';

/** Installs a folder's packages, unless they already match its lock file. */
export function installPackages(dir) {
  if (isInstalled(dir)) return;
  // No package here needs its install script, and `prepare` would build twice.
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund';
  if (!run(command, dir)) fail(`The packages could not be installed. In ${dir}, run:\n  ${command}`);
}

function isInstalled(dir) {
  const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});
  const installed = packagesIn(path.join(dir, 'node_modules/.package-lock.json'));
  return Object.entries(packagesIn(path.join(dir, 'package-lock.json'))).every(
    ([name, { version, optional }]) =>
      !name.startsWith('node_modules/') || optional || (name in installed && installed[name].version === version),
  );
}
