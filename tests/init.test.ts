import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, ROOT } from './support/project.js';

const SERVE = `createServer((_, response) => response.end('<p>Hello')).listen(process.env.PORT);\n`;
const ESM_SERVER = `import { createServer } from 'node:http';\n${SERVE}`;
const manifest = (more) => JSON.stringify({ private: true, type: 'module', ...more });

async function initIn(files, options = {}) {
  const project = createProject(files, options);
  const { exitCode, all } = await project.holdframe(['init']);
  expect(exitCode, all).toBe(0);
  return { project, said: all };
}

async function expectToPass(project, count, args = ['--project', 'desktop']) {
  const { exitCode, all } = await project.playwright(['--workers', '1', ...args]);
  expect(exitCode, all).toBe(0);
  expect(all).toContain(`${count} passed`);
}

describe('the written spec runs', () => {
  test('on a plain server, where it is guarded against the default branch', async () => {
    const { project, said } = await initIn({ 'server.js': ESM_SERVER }, { git: true, name: 'with spaces' });
    expect(said).toMatch(/command +node server\.js\n +before +main/);
    expect(said).toContain('Add artifacts/ and test-results/ to .gitignore');
    expect(said).not.toMatch(/must listen|Install/);

    const { exitCode, all } = await project.holdframe(['prove', '--repeat', '1', '--workers', '1']);

    expect(exitCode, all).toBe(0);
    expect(project.results().scenarios.map(({ verdict }) => verdict)).toEqual(['guarded', 'guarded']);
  });

  test('in a CommonJS project that builds, then starts', async () => {
    const { project } = await initIn({
      'package.json': JSON.stringify({ scripts: { build: 'cp source.js built.js', start: 'node built.js' } }),
      'source.js': `const { createServer } = require('node:http');\n${SERVE}`,
    });
    // Playwright would turn a linked package into CommonJS too, so this one is copied, as an installed one is.
    const installed = project.path('node_modules/holdframe');
    rmSync(installed);
    for (const part of ['package.json', 'dist']) cpSync(join(ROOT, part), join(installed, part), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'));
    await expectToPass(project, 1);
  });

  test('on Vite, which takes its port from a flag', async () => {
    const { project, said } = await initIn({
      'package.json': manifest({ scripts: { dev: 'vite --port 5173', start: 'vite preview' } }),
      'index.html': '<p>Hello',
    });
    // Vitest brings Vite.
    symlinkSync(join(ROOT, 'node_modules/.bin'), project.path('node_modules/.bin'));
    expect(said).toContain('Vite, from the "dev" script');
    await expectToPass(project, 1);
  });

  test('on a Python server', async () => {
    const { project } = await initIn({
      'server.py': `import http.server as h, os
h.ThreadingHTTPServer(('127.0.0.1', int(os.environ['PORT'])), h.SimpleHTTPRequestHandler).serve_forever()`,
    });
    await expectToPass(project, 1);
  });

  test('on a stand-in, when there is no app to find', async () => {
    const { project, said } = await initIn({});
    expect(said).toMatch(/a stand-in runs for now[^]*Set `app.command`[^]*--before FOLDER/);
    await expectToPass(project, 1);
  });

  test('beside a Playwright suite that searches the whole project, and stays out of it', async () => {
    const files = {
      'server.js': ESM_SERVER,
      'playwright.config.js': `export default {\n  // testDir: 'e2e',\n  use: { baseURL: 'http://localhost:3000' },\n};`,
      'specs/first.spec.ts': `import { test } from '@playwright/test';\ntest('theirs', () => {});`,
    };
    const { project, said } = await initIn(files, { git: true });
    expect(said).toContain('Wrote holdframe.config.ts and races/first.race.ts');
    expect(project.git('status', '--porcelain')).toBe('?? holdframe.config.ts\n?? races/');

    await expectToPass(project, 1, []);
    const { exitCode, all } = await project.holdframe(['prove', '--repeat', '1', '--project', 'phone']);
    expect(exitCode, all).toBe(0);
    expect(project.results().scenarios).toMatchObject([{ file: 'races/first.race.ts', verdict: 'guarded' }]);
  });
});

test.each([
  ['pnpm run dev --port ${port}', { 'package.json': manifest({ scripts: { dev: 'next dev' } }), 'pnpm-lock.yaml': '' }],
  [
    'yarn run start',
    { 'package.json': `\ufeff${manifest({ packageManager: 'yarn@4.0.0', scripts: { start: 'x' } })}` },
  ],
  ['npx vite --strictPort', { 'package.json': manifest({ scripts: { dev: 'concurrently "vite" "node api.js"' } }) }],
  [`'npm run dev'`, { 'package.json': manifest({ scripts: { dev: 'vite build && vite-node api.ts' } }) }],
  ['python3 manage.py runserver --noreload 127.0.0.1:${port}', { 'manage.py': '' }],
  ['uv run python -m uvicorn app.main:api --port ${port}', { 'app/main.py': 'api = FastAPI()', 'uv.lock': '' }],
  ['python3 -m flask --app app:app run --port ${port}', { 'app.py': 'app = Flask(__name__)' }],
  ['go run ./cmd/server', { 'go.mod': '', 'cmd/migrate/main.go': '', 'cmd/server/main.go': '' }],
])('it guesses %s', async (command, files) => {
  const { project } = await initIn(files);
  expect(project.read('playwright.config.ts')).toContain(command);
});

test("before is the remote's default branch, quoted as code", async () => {
  const project = createProject({}, { git: true });
  project.git('update-ref', "refs/remotes/origin/it's", 'HEAD');
  project.git('symbolic-ref', 'refs/remotes/origin/HEAD', "refs/remotes/origin/it's");

  await project.holdframe(['init']);

  expect(project.read('playwright.config.ts')).toContain(`before: "origin/it's"`);
});

test('a suite with a folder of its own leaves the usual names free', async () => {
  const { said } = await initIn({ 'playwright.config.ts': `export default { testDir: './e2e' };` });
  expect(said).toContain('Wrote holdframe.config.ts and specs/first.spec.ts');
  expect(said).toContain('npx playwright test --config holdframe.config.ts');
});

test('a second init changes nothing', async () => {
  const { project } = await initIn({ 'server.js': ESM_SERVER }, { git: true });
  project.write({ 'specs/first.spec.ts': '// mine' });
  project.commit('Set up');

  const { exitCode, all } = await project.holdframe(['init']);

  expect([exitCode, all]).toEqual([0, expect.stringContaining('nothing was written')]);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a damaged package.json is a wrong call, and nothing is written', async () => {
  const project = createProject({ 'package.json': '{ "scripts": ' }, { git: true });

  const { exitCode, all } = await project.holdframe(['init']);

  expect([exitCode, all]).toEqual([2, expect.stringContaining('package.json is not valid JSON')]);
  expect(project.git('status', '--porcelain')).toBe('');
});
