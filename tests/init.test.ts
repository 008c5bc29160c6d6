import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { init } from '../runner/init/index.js';
import { claimPort } from '../server/system/ports.js';
import { started } from './backend/stacks.js';
import { guessStart } from '../runner/init/guess.js';
import { Project as Folder } from '../runner/init/project.js';
import { createProject, ROOT } from './support/project.js';

const SERVE = `createServer((_, response) => response.end('<p>Hello')).listen(process.env.PORT);\n`;
const ESM_SERVER = `import { createServer } from 'node:http';\n${SERVE}`;
const PYTHON_SERVER = `import http.server as h, os
h.ThreadingHTTPServer(('127.0.0.1', int(os.environ['PORT'])), h.SimpleHTTPRequestHandler).serve_forever()`;
const manifest = (more) => JSON.stringify({ private: true, type: 'module', ...more });

function initIn(files, options = {}) {
  const project = createProject(files, options);
  return { project, said: init(project.dir) };
}

async function expectToPass(project, count, args = ['--project', 'desktop']) {
  const { exitCode, all } = await project.playwright(['--workers', '1', ...args]);
  expect(exitCode, all).toBe(0);
  expect(all).toContain(`${count} passed`);
}

describe('the written spec runs', () => {
  test('on a plain server, where it is guarded against the default branch', async () => {
    const project = createProject({ 'server.js': ESM_SERVER }, { git: true, name: 'with spaces' });
    const said = (await project.holdframe(['init'])).all;
    expect(said).toMatch(/command +node server\.js\n +before +main/);
    expect(said).toContain('Add artifacts/ and test-results/ to .gitignore');
    expect(said).not.toMatch(/must listen|Install/);

    const { exitCode, all } = await project.holdframe(['prove', '--repeat', '1', '--project', 'desktop']);

    expect(exitCode, all).toBe(0);
    expect(project.results().scenarios[0]).toMatchObject({ verdict: 'guarded' });
  });

  test('in a CommonJS project that builds, then starts', async () => {
    const { project } = initIn({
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

  test("on the project's own webServer, with no other config", async () => {
    const { port, release } = await claimPort();
    release();
    const webServer = `{ command: 'PORT=${port} node odd-name.js', url: 'http://localhost:${port}' }`;
    const files = {
      'playwright.config.js': `export default { testDir: './e2e', use: { addWidths: false }, webServer: ${webServer} };`,
      'e2e/home.test.js': '',
    };
    const { project, said } = initIn({ ...files, 'odd-name.js': ESM_SERVER }, { git: true });
    expect(said).toMatch(/starts the app from `webServer`[^]*holdframe explore/);
    expect(project.git('status', '--porcelain')).toBe('?? e2e/holdframe.test.js');
    expect(init(project.dir)).toContain('nothing was written');

    const { exitCode, all } = await project.holdframe(['prove', '--repeat', '1']);
    expect(exitCode, all).toBe(0);
    expect(project.results().scenarios[0]).toMatchObject({ verdict: 'guarded' });
  });

  test('beside a Playwright suite that searches the whole project, and stays out of it', async () => {
    const files = {
      'server.js': ESM_SERVER,
      'playwright.config.js': `export default {\n  // testDir: 'e2e',\n  // webServer: {},\n  use: { baseURL: 'http://localhost:3000' },\n};`,
      'specs/first.spec.ts': `import { test } from '@playwright/test';\ntest('theirs', () => {});`,
    };
    const { project, said } = initIn(files, { git: true });
    expect(said).toContain('Wrote holdframe.config.ts and races/first.race.ts');
    expect(project.git('status', '--porcelain')).toBe('?? holdframe.config.ts\n?? races/');

    const listed = async (...args: string[]) => (await project.playwright(['--list', ...args])).all;
    expect(await listed()).toMatch(/theirs\nTotal: 1 test/);
    expect(await listed('--config', 'holdframe.config.ts')).toMatch(/first.race.ts[^]*Total: 2 tests in 1 file/);
  });
});

test.for<[string, Record<string, string>, RegExp]>([
  [
    'Vite',
    { 'package.json': manifest({ scripts: { dev: 'vite --port 5173' } }), 'index.html': 'Hello' },
    /Vite, from the "dev"/,
  ],
  ['Python', { 'server.py': PYTHON_SERVER, 'index.html': 'Hello' }, /a Python program in server.py/],
  [
    'a stand-in',
    { 'main.py': 'print("no server")' },
    /cannot tell how this app starts[^]*Set `app.command`[^]*--before FOLDER/,
  ],
])('the written command starts %s', async ([, files, says]) => {
  const { project, said } = initIn(files);
  // Vitest brings Vite.
  symlinkSync(join(ROOT, 'node_modules/.bin'), project.path('node_modules/.bin'));
  expect(said).toMatch(says);
  const command = /command +(.*)/.exec(said)![1]!.replace(/ PORT$/, ' $PORT');
  const { app } = await started({ command }, { cwd: project.dir });
  expect(await (await fetch(app.url)).text()).toMatch(/Hello|Set app.command/);
});

test.each([
  [
    'pnpm run dev --hostname 127.0.0.1 --port ${port}',
    { 'package.json': manifest({ scripts: { dev: 'next dev' } }), 'pnpm-lock.yaml': '' },
  ],
  [
    'yarn run start',
    { 'package.json': `\ufeff${manifest({ packageManager: 'yarn@4.0.0', scripts: { start: 'x' } })}` },
  ],
  ['npx vite --strictPort', { 'package.json': manifest({ scripts: { dev: 'concurrently "vite" "node api.js"' } }) }],
  [`'npm run dev'`, { 'package.json': manifest({ scripts: { dev: 'vite build && vite-node api.ts' } }) }],
  ['python3 manage.py runserver --noreload 127.0.0.1:${port}', { 'manage.py': '' }],
  ['uv run python -m uvicorn app.main:api --port ${port}', { 'app/main.py': 'api = FastAPI()', 'uv.lock': '' }],
  ['python3 -m flask --app app:app run --port ${port}', { 'app.py': 'app = Flask(__name__)' }],
  [
    '.venv/bin/python -m uvicorn main:api',
    { 'main.py': 'import fastapi\r\napi = fastapi.FastAPI()', '.venv/pyvenv.cfg': '' },
  ],
  ['uvicorn chat.main:build --app-dir src --factory', { 'src/chat/main.py': 'def build():\n    app = FastAPI()' }],
  ['flask --app shop:create_app run', { 'shop/__init__.py': 'def create_app():\n    app = flask.Flask(__name__)' }],
  ['flask --app app:site run', { 'app.py': 'def make(db):\n    app = Flask(__name__)\nsite = make(1)' }],
  ['streamlit run Home.py --server.headless true', { 'Home.py': 'import streamlit as st' }],
  [
    'php artisan serve --no-reload --port=${port}',
    { artisan: '', 'package.json': manifest({ scripts: { dev: 'vite' } }) },
  ],
  ['go run ./cmd/server', { 'go.mod': '', 'cmd/migrate/main.go': '', 'cmd/server/main.go': '' }],
])('it guesses %s', async (command, files) => {
  const { project } = initIn(files);
  expect(project.read('playwright.config.ts')).toContain(command);
});

test("before is the remote's default branch, quoted as code", async () => {
  const project = createProject({}, { git: true });
  project.git('update-ref', "refs/remotes/origin/it's", 'HEAD');
  project.git('symbolic-ref', 'refs/remotes/origin/HEAD', "refs/remotes/origin/it's");

  init(project.dir);

  expect(project.read('playwright.config.ts')).toContain(`before: "origin/it's"`);
});

test('a suite with a folder of its own leaves the usual names free', async () => {
  const { said } = initIn({ 'playwright.config.ts': `export default { testDir: './e2e' };` });
  expect(said).toContain('Wrote holdframe.config.ts and specs/first.spec.ts');
  expect(said).toContain('npx playwright test --config holdframe.config.ts');
});

test('a second init changes nothing', async () => {
  const { project } = initIn({ 'server.js': ESM_SERVER }, { git: true });
  project.write({ 'specs/first.spec.ts': '// mine' });
  project.commit('Set up');

  expect(init(project.dir)).toContain('nothing was written');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a damaged package.json is a wrong call, and nothing is written', async () => {
  const project = createProject({ 'package.json': '{ "scripts": ' }, { git: true });

  const { exitCode, all } = await project.holdframe(['init']);

  expect([exitCode, all]).toEqual([2, expect.stringContaining('package.json is not valid JSON')]);
  expect(project.git('status', '--porcelain')).toBe('');
});

test.for<[object, string]>([
  [{ dev: 'vite', start: 'node .' }, 'npm run dev'],
  [{ build: 'tsc', start: 'node .' }, 'npm run build && npm run start'],
])('the scripts %j give --start %s', ([scripts, command]) => {
  const { dir } = createProject({ 'package.json': JSON.stringify({ scripts }), 'package-lock.json': '{}' });
  expect(guessStart(new Folder(dir))).toBe(command);
});
