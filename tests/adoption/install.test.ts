import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { pack, shell } from '../support/packed.js';
import { createProject, Project, ROOT } from '../support/project.js';
import { proveInstalled } from './installed.js';

let packed: Awaited<ReturnType<typeof pack>>;
beforeAll(async () => void (packed = await pack()));

/** What an install does, with no registry: the package brings all that it needs. */
async function unpack(project: Project) {
  const link = (target: string, name: string) => {
    mkdirSync(dirname(project.path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(target, project.path(`node_modules/${name}`));
  };
  link('../holdframe/bin/holdframe.js', '.bin/holdframe');
  mkdirSync(project.path('node_modules/holdframe'));
  await shell(project, 'tar', '-xzf', packed.tarball, '--strip-components=1', '-C', 'node_modules/holdframe');
  for (const name of ['@playwright/test', '@types/node']) {
    link(join(ROOT, 'node_modules', name), name);
  }
}

test('only the build, its types, the docs, the command and the bundled packages are shipped', () => {
  const { files } = packed;
  const needed =
    /^(package\.json|(README|CHANGELOG)\.md|(docs|node_modules|dist\/playwright\/node_modules)\/.*|LICENSE|bin\/holdframe\.js|dist\/(core|server|fixtures|runner)\/.*\.(js|esm|d\.ts))$/;
  expect(files.filter((file) => !needed.test(file))).toEqual([]);
  expect(files).toEqual(expect.arrayContaining(['dist/fixtures/index.d.ts', 'dist/server/point.js']));
});

test('an install adds no other package to a project, so it can change none', () => {
  const manifest = JSON.parse(new Project(ROOT).read('package.json'));
  expect(Object.keys(manifest)).not.toContain('peerDependencies');
  const bundled = Object.keys(manifest.dependencies).map((name) => `node_modules/${name}/package.json`);
  expect(packed.files).toEqual(expect.arrayContaining(bundled));
  // Yarn 1 crashes on `true`.
  expect(manifest.bundleDependencies).toEqual(Object.keys(manifest.dependencies));
});

test('from its tarball, a CommonJS project type-checks and proves its fix', async () => {
  expect(await proveInstalled('commonjs', unpack)).toMatchObject([{ project: 'phone', verdict: 'proven' }]);
});

test('linked, it loads in a CommonJS project', async () => {
  const project = createProject({
    'package.json': '{}',
    'playwright.config.ts': "import { defineConfig } from 'holdframe'; export default defineConfig({});",
    'a.spec.ts': "import { test } from 'holdframe'; test('loads', () => {});",
  });
  expect((await project.playwright(['--list'])).all).toContain('Total: 2 tests');
});
