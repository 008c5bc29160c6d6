import { cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { execa } from 'execa';
import { createProject, Project, ROOT, type Files } from './project.js';

const checkout = new Project(ROOT);

/** A package at the version that this checkout has, as `npm install` takes it. */
export function pinned(name: string) {
  return `${name}@${JSON.parse(checkout.read(`node_modules/${name}/package.json`)).version}`;
}

/** A project with nothing linked into it. */
export function bare(files: Files) {
  const project = createProject(files);
  rmSync(project.path('node_modules'), { recursive: true });
  return project;
}

/** Runs a program as a user's shell would, without what `npm test` put into the environment. */
export function shell(project: Project, file: string, ...args: string[]) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|GITHUB_STEP|CI$|NODE_ENV$)/.test(name),
  );
  const env = {
    ...Object.fromEntries(own),
    HOLDFRAME_CACHE_DIR: project.path('../cache'),
    NEXT_TELEMETRY_DISABLED: '1',
  };
  return execa(file, args, { cwd: project.dir, env, extendEnv: false, all: true });
}

/** Packing builds, so it is done in a copy: other tests are running from this checkout's build. */
export async function pack() {
  const source = bare({});
  for (const file of checkout.git('ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')) {
    if (file && existsSync(checkout.path(file))) cpSync(checkout.path(file), source.path(file));
  }
  source.git('init', '--initial-branch=main');
  source.commit('Start');
  symlinkSync(checkout.path('node_modules'), source.path('../node_modules'));
  // Through a link, npm would not pack the dependencies of what it bundles.
  const { packages } = JSON.parse(checkout.read('package-lock.json'));
  for (const dir of Object.keys(packages).filter((name) => packages[name].inBundle)) {
    cpSync(checkout.path(dir), source.path(dir), { recursive: true });
  }
  source.write({ 'dist/stale.js': '' });
  const { stdout } = await shell(source, 'npm', 'pack', '--json', '--foreground-scripts=false');
  const [{ filename, files }] = JSON.parse(stdout) as [{ filename: string; files: { path: string }[] }];
  return { repository: source.dir, tarball: source.path(filename), files: files.map(({ path }) => path) };
}
