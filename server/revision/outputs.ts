import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** Folders and files that tools leave behind, whether or not the project tells git to ignore them. */
export const LEFTOVERS = ['test-results', 'playwright-report', 'blob-report', '__pycache__', '.DS_Store'];

/** What a running dev server keeps for itself, its lock included. */
export const SERVER_STATE = ['.next/dev', '.next/cache', '.astro/dev.json', '.astro/preview.json', 'tmp/pids'];

/** Installed packages, which are no part of a revision's files. */
export const PACKAGE_FOLDERS = ['node_modules', '.venv'];

/** Whether this is a node_modules folder or a Python environment. */
export function isPackages(file: string): boolean {
  return path.basename(file) === 'node_modules' ? existsSync(file) : existsSync(path.join(file, 'pyvenv.cfg'));
}

/** Whether this file marks its folder as the output of Playwright or of holdframe. */
export function marksOutput(file: string): boolean {
  const name = path.basename(file);
  if (name === '.last-run.json') return true;
  if (name !== 'results.json' && name !== 'findings.json') return false;
  try {
    const { schema, scenarios, findings } = JSON.parse(readFileSync(file, 'utf8')) as Record<string, unknown>;
    return typeof schema === 'number' && Array.isArray(scenarios ?? findings);
  } catch {
    return false; // Somebody else's file of that name.
  }
}
