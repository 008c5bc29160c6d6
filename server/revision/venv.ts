import { constants, copyFileSync, linkSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Where an editable install records the folder of its code. */
const POINTER = /\.(pth|egg-link)$|^__editable__.*\.py$|^direct_url\.json$/;
const MAX_SCRIPT_BYTES = 1 << 20;

/** Whether a `setup` makes a Python environment of its own. */
export function createsVenv(setup: string): boolean {
  return /\b(-?m|uv) +venv\b|\bvirtualenv\b/.test(setup);
}

/**
 * Clones a Python environment of the working tree into a copy. A link would not do: its scripts and its editable
 * installs name the working tree, so today's code would run as the revision's, and `uv run` would write through it.
 */
export function cloneVenv(root: string, copy: string, folder: string): void {
  const moved = (text: string): string =>
    text
      .split(root)
      .reduce((before, after) => before + (/^[\w.-]/.test(after) ? root : copy) + after)
      // The first line of a script cannot hold a path that is long or has a space, as that of a copy may.
      .replace(/^#!(\/.*\/python[\d.]*)$/m, (line, python: string, at: number) =>
        at === 0 ? `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''` : line,
      );
  const pending = [folder];
  for (const dir of pending) {
    mkdirSync(path.join(copy, dir));
    for (const entry of readdirSync(path.join(root, dir), { withFileTypes: true })) {
      const file = path.join(dir, entry.name);
      const [from, to] = [path.join(root, file), path.join(copy, file)];
      const text = entry.isFile() && (dir === path.join(folder, 'bin') || POINTER.test(entry.name)) && textOf(from);
      if (text) writeFileSync(to, moved(text), { mode: statSync(from).mode });
      else if (entry.isSymbolicLink()) symlinkSync(moved(readlinkSync(from)), to);
      else if (entry.isFile()) share(from, to);
      else if (entry.isDirectory()) pending.push(file);
    }
  }
}

function textOf(file: string): string | undefined {
  if (statSync(file).size > MAX_SCRIPT_BYTES) return undefined;
  const bytes = readFileSync(file);
  return bytes.includes(0) ? undefined : bytes.toString();
}

/** Installers replace a file instead of writing into it, so a hard link leaves the working tree's alone. */
function share(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to, constants.COPYFILE_FICLONE); // The cache is on another disk.
  }
}
