import { cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { createProject, Project, ROOT } from '../support/project.js';
import { REPRODUCTION, server } from './app.js';

const checkout = new Project(ROOT);
const versionOf = (name: string) => JSON.parse(checkout.read(`node_modules/${name}/package.json`)).version;

/** A project with nothing linked into it. */
function bare(files: Record<string, string>) {
  const project = createProject(files);
  rmSync(project.path('node_modules'), { recursive: true });
  return project;
}

/** Runs a program as a user's shell would, without what `npm test` put into the environment. */
function shell(project: Project, file: string, ...args: string[]) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|GITHUB_STEP)/.test(name),
  );
  const env = { ...Object.fromEntries(own), HOLDFRAME_CACHE_DIR: project.path('../cache') };
  return execa(file, args, { cwd: project.dir, env, extendEnv: false });
}

// Packing builds, so it is done in a copy: other tests are running from this checkout's build.
const source = bare({});
let tarball: { filename: string; files: { path: string }[] };
beforeAll(async () => {
  for (const file of checkout.git('ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')) {
    if (file && existsSync(checkout.path(file))) cpSync(checkout.path(file), source.path(file));
  }
  source.git('init', '--initial-branch=main');
  source.commit('Start');
  symlinkSync(checkout.path('node_modules'), source.path('node_modules'));
  source.write({ 'dist/stale.js': '' });
  const { stdout } = await shell(source, 'npm', 'pack', '--json', '--foreground-scripts=false');
  [tarball] = JSON.parse(stdout);
});

test('only the build, its types and the command are shipped', () => {
  const files = tarball.files.map(({ path }) => path);
  const needed =
    /^(package\.json|README\.md|LICENSE|bin\/holdframe\.js|dist\/(server|fixtures|runner)\/.*\.(js|esm|d\.ts))$/;
  expect(files.filter((file) => !needed.test(file))).toEqual([]);
  expect(files).toEqual(expect.arrayContaining(['dist/fixtures/index.d.ts', 'dist/server/point.js']));
});

test.for([
  { from: 'a tarball', type: 'commonjs' },
  { from: 'a git URL', type: 'module' },
])(
  'installed from $from, a $type project type-checks and proves its fix',
  { timeout: 600_000 },
  async ({ from, type }) => {
    const commonjs = type === 'commonjs';
    const point = commonjs ? "require('holdframe/point');" : "import 'holdframe/point';";
    const project = bare({
      'package.json': JSON.stringify({ private: true, type }),
      'server.js': point + server({ buggy: true, commonjs }),
      'playwright.config.ts': `
      import { defineConfig, type AppConfig } from 'holdframe';
      const app: AppConfig = { command: 'node server.js' };
      export default defineConfig({ workers: 1, use: { app } });`,
      'race.spec.ts': `
      import { expect, test } from 'holdframe';
      test('keeps the last word', async ({ page, gateway, evidence }) => { ${REPRODUCTION} });`,
      'tsconfig.json':
        '{ "compilerOptions": { "module": "nodenext", "strict": true, "noEmit": true, "types": ["node"] } }',
    });
    const holdframe = from === 'a tarball' ? source.path(tarball.filename) : `git+${pathToFileURL(source.dir).href}`;
    const peers = ['@playwright/test', '@types/node'].map((name) => `${name}@${versionOf(name)}`);
    await shell(project, 'npm', 'install', '--save-dev', '--prefer-offline', '--no-audit', holdframe, ...peers);
    project.git('init', '--initial-branch=main');
    project.commit('Start');
    project.write({ 'server.js': point + server({ buggy: false, commonjs }) });

    await shell(project, join(ROOT, 'node_modules/.bin/tsc'));
    await shell(
      project,
      'npx',
      '--no',
      'holdframe',
      'prove',
      '--before',
      'main',
      '--repeat',
      '1',
      '--project',
      'phone',
    );
    expect(project.results().scenarios).toMatchObject([{ project: 'phone', verdict: 'proven' }]);
  },
);

test('linked, it loads in a CommonJS project', async () => {
  const project = createProject({
    'package.json': '{}',
    'playwright.config.ts': "import { defineConfig } from 'holdframe'; export default defineConfig({});",
    'a.spec.ts': "import { test } from 'holdframe'; test('loads', () => {});",
  });
  expect((await project.playwright(['--list'])).all).toContain('Total: 2 tests');
});
