import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseJson } from '../model/content.js';
import { isWithin, upFrom } from '../system/paths.js';
import { readText } from '../system/text-file.js';
import { placeIn, type Copy } from './copy.js';

/** How to install exactly what each lock file names. */
const INSTALLS: Record<string, string> = {
  'package-lock.json': 'npm ci --include=dev --no-audit --no-fund',
  'npm-shrinkwrap.json': 'npm ci --include=dev --no-audit --no-fund',
  'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
  'yarn.lock': 'yarn install --frozen-lockfile',
  'bun.lock': 'bun install --frozen-lockfile --backend=copyfile',
  'bun.lockb': 'bun install --frozen-lockfile --backend=copyfile',
};
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];
/** The specs and what runs them come from the working tree, so their versions in a revision do not matter. */
const HARNESS = /(^|node_modules\/)(holdframe|@playwright\/test|playwright|playwright-core)($|\/)/;
const PYTHON_FILES = /^(uv\.lock|poetry\.lock|pdm\.lock|Pipfile\.lock|requirements.*\.txt)$/;

type Json = Record<string, Record<string, unknown> | undefined>;

export function installsPackages(command: unknown): boolean {
  return /\b(npm|pnpm|yarn|bun)\b[^;&|]*\s(ci|i|install|add)(\s|[;&|)]|$)|\byarn(\s+--\S+)*\s*([;&|)]|$)/.test(
    String(command),
  );
}

export function createsVenv(command: unknown): boolean {
  return /\b(-?m|uv) +venv\b|\bvirtualenv\b/.test(String(command));
}

export function installsPython(command: unknown): boolean {
  return /\b(pip3?|poetry|pdm|pipenv) +(install|sync)\b|\buv +(sync|run)\b/.test(String(command));
}

/** A file of the copy that asks for other packages than the working tree has. */
export interface Difference {
  file: string;
  python: boolean;
}

/** What today's files only add does not count: the revision does not ask for it. `cwds` are in the copy. */
export function differences(copy: Copy, cwds: string[], generates: boolean): Difference[] {
  const { root, dir, folders } = copy;
  const own = folders.filter((folder) => isWithin(root, folder)).map((folder) => placeIn(copy, folder));
  const homes = new Set(
    [...own.map((folder) => path.dirname(folder)), ...cwds].flatMap(upFrom).filter((home) => isWithin(dir, home)),
  );
  const hasNode = folders.some((folder) => folder.endsWith('/node_modules'));
  const hasPython = folders.some((folder) => existsSync(path.join(folder, 'pyvenv.cfg')));
  const hasPrisma = !generates && folders.some((folder) => existsSync(path.join(folder, '.prisma')));
  return [...homes].flatMap((home) => {
    const node = [
      ...filesIn(home, (name) => name === 'package.json' || Object.hasOwn(INSTALLS, name)),
      // An install changes packages by these, and generates one from those.
      ...filesIn(path.join(home, 'patches'), (name) => /[+@]\d.*\.patch$/.test(name)),
      ...filesIn(path.join(home, 'prisma'), (name) => hasPrisma && name.endsWith('.prisma')),
    ];
    const python = filesIn(home, (name) => hasPython && PYTHON_FILES.test(name));
    const differs = (file: string): boolean => asksForOther(file, path.join(root, path.relative(dir, file)));
    return [...new Set([...(hasNode ? node : []), ...python])]
      .filter(differs)
      .map((file) => ({ file, python: python.includes(file) }));
  });

  function filesIn(folder: string, wanted: (name: string) => boolean): string[] {
    const both = [folder, path.join(root, path.relative(dir, folder))].filter((one) =>
      statSync(one, { throwIfNoEntry: false })?.isDirectory(),
    );
    return both.flatMap((one) => readdirSync(one).filter(wanted)).map((name) => path.join(folder, name));
  }
}

function asksForOther(then: string, now: string): boolean {
  const [asked, had] = [then, now].map(textOf) as [string, string];
  if (asked === had) return false;
  if (/\.(patch|prisma|lockb)$/.test(then)) return true;
  const left = new Map<string, number>();
  for (const demand of demandsIn(now, had)) left.set(demand, (left.get(demand) ?? 0) + 1);
  return demandsIn(then, asked).some((demand) => left.set(demand, (left.get(demand) ?? 0) - 1).get(demand)! < 0);
}

function demandsIn(file: string, text: string): string[] {
  const entries = (part: object = {}): [string, unknown][] =>
    Object.entries(part).filter(([name]) => !HARNESS.test(name));
  if (file.endsWith('/package.json')) {
    const manifest = parse(text);
    const fields = [...DEPENDENCY_FIELDS, 'overrides', 'resolutions'];
    return [...new Set(fields.flatMap((field) => entries(manifest[field]).map((entry) => JSON.stringify(entry))))];
  }
  const { packages } = file.endsWith('.json') ? parse(text) : ({} as Json);
  if (packages) {
    const installed = entries(packages).filter(([place]) => place.includes('node_modules/')) as [
      string,
      Record<string, string>,
    ][];
    return installed.map(([place, { version, integrity, resolved }]) => `${place} ${version} ${integrity ?? resolved}`);
  }
  // Python's lock files also have the project's own version and a hash of its settings.
  const telling = /(uv|poetry|pdm|Pipfile)\.lock$/.test(file) ? /(?<!content_hash = ")sha256:/ : /^[^#]/;
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => telling.test(line));
}

/** The nearest lock file at or above `file` in the copy, as the folder and the command that installs from it. */
export function installFor({ dir }: Copy, file: string): { cwd: string; command: string } | undefined {
  for (const cwd of upFrom(path.dirname(file)).filter((folder) => isWithin(dir, folder))) {
    const found = Object.entries(INSTALLS).find(([name]) => existsSync(path.join(cwd, name)));
    if (found) return { cwd, command: found[1] };
  }
  return undefined;
}

/** A sentence for each `file:` dependency whose files the copy lacks. With `installed`, only if Node cannot find it. */
export function missingLocalPackages({ dir }: Copy, cwds: string[], installed: boolean): string[] {
  const homes = new Set(cwds.flatMap(upFrom).filter((home) => isWithin(dir, home)));
  return [...homes].flatMap((home) => {
    const manifest = parse(textOf(path.join(home, 'package.json')));
    return DEPENDENCY_FIELDS.flatMap((field) => Object.entries(manifest[field] ?? {})).flatMap(([name, spec]) => {
      const [, place] = /^(?:file|link|portal):(.+)/.exec(String(spec)) ?? [];
      if (!place || existsSync(path.resolve(home, place))) return [];
      if (installed && upFrom(home).some((up) => existsSync(path.join(up, 'node_modules', name)))) return [];
      return (
        `${path.relative(dir, path.join(home, 'package.json'))} depends on "${name}": "${String(spec)}", and a copy of the revision ` +
        `has no ${place}: git ignores it, it was not committed, or it lies outside the repository. Commit it, or make it in \`setup\`.`
      );
    });
  });
}

function textOf(file: string): string {
  return existsSync(file) ? readText(file).replaceAll('\r\n', '\n') : '';
}

/** Empty where there is none, or the app will complain of it itself. */
function parse(text: string): Json {
  return Object(parseJson(text)) as Json;
}
