import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { digest } from '../../server/system/paths.js';
import { createProject, ROOT, type Files, type Project } from '../support/project.js';

const { version: playwright } = JSON.parse(
  readFileSync(join(ROOT, 'node_modules/@playwright/test/package.json'), 'utf8'),
);

const FRAMEWORKS = {
  next: { dev: 'next dev', dependencies: { next: '^16.2.0', react: '^19', 'react-dom': '^19' } },
  vite: { dev: 'vite', dependencies: { vite: '^8.4.0', nanoid: '^5' } },
  sveltekit: {
    dev: 'vite dev',
    dependencies: { '@sveltejs/kit': '^2', '@sveltejs/vite-plugin-svelte': '^7', svelte: '^5', vite: '^8.4.0' },
  },
  // Astro 5 is the last that runs on Node 20.
  astro: { dev: 'astro dev', dependencies: { astro: process.version.startsWith('v20.') ? '^5' : '^7' } },
  pnpm: { dev: 'vite', dependencies: { vite: '^8.4.0', nanoid: '^5' } },
};

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'holdframe-ecosystem');

/**
 * A git project with a framework, Playwright and this holdframe as real packages, a `dev` script, and `files` committed
 * on `main`. The framework is installed once, outside the repository. For 'pnpm', it also puts pnpm on PATH.
 */
export async function frameworkProject(kind: keyof typeof FRAMEWORKS, files: Files): Promise<Project> {
  const { dev, dependencies } = FRAMEWORKS[kind];
  const manifest = { private: true, type: 'module', scripts: { dev }, dependencies };
  const project = createProject({
    '.gitignore': 'node_modules\n.next\n.svelte-kit\n.astro\nartifacts\ntest-results\n',
  });
  rmSync(project.path('node_modules'), { recursive: true });
  const withPlaywright = { ...manifest, devDependencies: { '@playwright/test': playwright } };
  if (kind === 'pnpm') {
    const bin = join(await installed('pnpm', { dependencies: { pnpm: 'latest' } }), 'node_modules/.bin');
    process.env.PATH = `${bin}${delimiter}${process.env.PATH}`;
    // Its state names the project's folder, so it installs in place, from its own store.
    project.write({ 'package.json': JSON.stringify(withPlaywright) });
    await execa('pnpm', ['install', '--prefer-offline'], { cwd: project.dir });
  } else {
    await execa('cp', ['-a', `${await installed(kind, withPlaywright)}/.`, project.dir]);
  }
  addHoldframe(project);
  project.write(files);
  project.git('init', '--initial-branch=main');
  project.commit('Start');
  return project;
}

async function installed(name: string, manifest: object) {
  const dir = join(CACHE, `${name}-${digest(manifest)}`);
  if (existsSync(dir)) return dir;
  const cwd = `${dir}.${process.pid}`;
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest, null, 2));
  await execa('npm', ['install', '--no-audit', '--no-fund'], { cwd });
  renameSync(cwd, dir);
  return dir;
}

/** As an install leaves it, so that it finds the project's Playwright. Its own dependencies are linked. */
function addHoldframe(project: Project) {
  const home = project.path('node_modules/holdframe');
  for (const part of ['package.json', 'bin', 'dist']) cpSync(join(ROOT, part), join(home, part), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies)) {
    mkdirSync(join(home, 'node_modules', name, '..'), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(home, 'node_modules', name));
  }
  symlinkSync('../holdframe/bin/holdframe.js', project.path('node_modules/.bin/holdframe'));
}

/** Runs the project's own holdframe, as `npx holdframe` does. It never rejects: look at `exitCode` and `all`. */
export function npxHoldframe(project: Project, args: string[]) {
  const env = {
    CI: undefined,
    NODE_ENV: undefined,
    // Astro serves no pages where this is set.
    VITEST: undefined,
    NEXT_TELEMETRY_DISABLED: '1',
    ASTRO_TELEMETRY_DISABLED: '1',
    HOLDFRAME_CACHE_DIR: project.path('../cache'),
  };
  const cli = project.path('node_modules/holdframe/bin/holdframe.js');
  return execa(process.execPath, [cli, ...args], { cwd: project.dir, env, all: true, reject: false });
}
