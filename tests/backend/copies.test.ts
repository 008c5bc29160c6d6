import { chmodSync } from 'node:fs';
import { execaSync } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Timeline } from '../../server/model/timeline.js';
import { appOfWebServers } from '../../server/process/web-server.js';
import { claimPort } from '../../server/system/ports.js';
import { createProject, Project } from '../support/project.js';
import { SERVER } from './machine.js';
import { newRun, patchOf } from './sides.js';
import { running } from './stacks.js';

const PATCH = { 'app.txt': 'a\n', 'a.patch': patchOf('app.txt', 'a', 'b') };

test.for(['--skip-worktree', '--assume-unchanged'])('edits that %s hides are in every copy', async (flag) => {
  const project = createProject({ ...PATCH, 'local.txt': 'first' }, { git: true });
  project.write({ 'local.txt': 'committed' });
  project.commit('Change the default');
  project.git('update-index', flag, 'local.txt');
  project.write({ 'local.txt': 'my settings' });
  const run = newRun(project);
  expect((await run.side({ patch: 'a.patch' })).read('local.txt')).toBe('my settings');
  const { read, warnings } = await run.side('main');
  expect([read('local.txt'), warnings]).toEqual(['my settings', [expect.stringContaining('your edits to local.txt')]]);
  await expect(run.side('main~1')).rejects.toThrow('main~1 has another version');
  expect(project.git('ls-files', '-v', 'local.txt')).not.toMatch(/^H/);
});

test.for(['true', 'input'])('with core.autocrlf=%s, lines end as they do on disk', async (setting) => {
  const project = createProject({}, { git: true });
  project.git('config', 'core.autocrlf', setting);
  const files = { 'lf.sh': 'a\nb\n', 'crlf.txt': 'a\r\nb\r\n', 'mixed.txt': 'a\r\nb\n' };
  project.write({ ...files, ...PATCH, 'changed.txt': 'old\r\n' });
  project.commit('Add files');
  project.write({ 'changed.txt': 'new\r\n' });
  const run = newRun(project);
  const [ref, patched] = [await run.side('main'), await run.side({ patch: 'a.patch' })];
  for (const { read } of [ref, patched]) expect(Object.keys(files).map(read)).toEqual(Object.values(files));
  expect([ref.read('changed.txt'), patched.read('app.txt')]).toEqual(['old\r\n', 'b\n']);
});

test("a submodule's commit that the clone lacks gets a line that fetches it", async () => {
  const library = createProject({ 'lib.txt': 'old' }, { git: true });
  const project = createProject({}, { git: true });
  project.git('update-index', '--add', '--cacheinfo', `160000,${library.git('rev-parse', 'HEAD')},lib`);
  project.git('commit', '--message', 'Add a library');
  library.write({ 'lib.txt': 'new' });
  library.commit('Move on');
  project.git('clone', '--depth=1', `file://${library.dir}`, 'lib');
  const message = await newRun(project)
    .side('main')
    .then(() => '', String);
  expect(message).toContain('the submodule lib at a commit that this clone lacks');
  execaSync(message.split('\n').at(-1)!, { shell: true, cwd: project.dir });
  expect((await newRun(project).side('main')).read('lib/lib.txt')).toBe('old');
});

test('a patched copy says which folders it lacks', async () => {
  const project = createProject(PATCH, { git: true });
  project.write({ 'inner/a': '' });
  new Project(project.path('inner')).git('init');
  expect((await newRun(project).side({ patch: 'a.patch' })).warnings).toEqual([
    expect.stringContaining('lacks inner/'),
  ]);
});

test("git tells a copy its own commit, and what is done there stays out of the user's repository", async () => {
  const project = createProject(PATCH, { git: true });
  project.git('tag', 'v1');
  const [second, third] = [project.commit('The same files'), project.commit('And again')];
  project.write({ 'app.txt': 'today' });
  const copy = await newRun(project).side(second);
  expect(copy.run('git', 'describe', '--tags', '--dirty')).toBe(`v1-1-g${second.slice(0, 7)}`);
  copy.run('git', 'tag', 'mine');
  expect(project.git('tag')).toBe('v1');
  expect((await newRun(project).side(third)).run('git', 'rev-parse', 'HEAD')).toBe(third);
});

test('a sparse, blobless clone fetches what a copy needs at once', async () => {
  const filesOf = (text: string) =>
    Object.fromEntries(['in/a', 'in/b', 'out/a', 'out/b', 'out/c'].map((name) => [name, name + text]));
  const origin = createProject(filesOf(' old'), { git: true });
  origin.write(filesOf(' new'));
  origin.commit('Change all');
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('clone', '--filter=blob:none', '--sparse', `file://${origin.dir}`, '../sparse');
  const clone = new Project(origin.path('../sparse'));
  clone.git('sparse-checkout', 'set', 'in');
  vi.stubEnv('GIT_TRACE', origin.path('trace'));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await newRun(clone).side('HEAD~1')).read('out/c')).toBe('out/c old');
  expect(origin.read('trace').match(/built-in: git upload-pack/g)).toHaveLength(1);
});

test("under Yarn's Plug'n'Play, Yarn makes the copy's map", async () => {
  const yarn = '#!/bin/sh\necho "$@" > .pnp.cjs';
  const project = createProject(
    { 'yarn.lock': '', 'web/a': '', 'bin/yarn': yarn, '.gitignore': 'node_modules\n.pnp.*\nbin' },
    { git: true },
  );
  project.write({ '.pnp.cjs': 'for the working tree', 'web/a': 'today' });
  chmodSync(project.path('bin/yarn'), 0o755);
  vi.stubEnv('PATH', `${project.path('bin')}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await newRun(project, { cwd: 'web' }).side('main')).read('../.pnp.cjs')).toBe('install --immutable\n');
});

describe('a patch applies', () => {
  const patch = patchOf('app.txt', 'é', 'ü');
  const crlf = patch.replaceAll('\n', '\r\n');
  const saved = {
    'with CRLF': crlf,
    'with a BOM': `\ufeff${patch}`,
    'with no last newline': patch.trimEnd(),
    'as UTF-16 by PowerShell': Buffer.from(`\ufeff${crlf}`, 'utf16le'),
    'as big-endian UTF-16': Buffer.from(`\ufeff${patch}`, 'utf16le').swap16(),
    'with colours': patch.replace(/^.+$/gm, '\x1b[1m$&\x1b[m'),
  };
  const project = createProject({ 'app.txt': 'é\n', 'windows/app.txt': 'é\r\n', ...saved });

  test.for(Object.keys(saved))('when it was saved %s', async (name) => {
    expect((await newRun(project).side({ patch: name })).read('app.txt')).toBe('ü\n');
  });

  test('to a file that has CRLF itself', async () => {
    expect((await newRun(project).side({ dir: 'windows', patch: 'with CRLF' })).read('app.txt')).toBe('ü\r\n');
  });
});

test('an absolute path into the working tree leads to the revision, or gets a warning', async () => {
  const project = createProject(
    { 'data/a': '', 'old/data/a': '', 'start.sh': SERVER, 'old/start.sh': SERVER },
    { git: true },
  );
  project.write({ 'start.sh': 'exit 1', 'today.txt': '' });
  const env = {
    DATA: `sqlite:///${project.path('data/a')}`,
    BESIDE: `${project.dir}-data`,
    NEW: project.path('today.txt'),
  };
  for (const revision of ['main', './old']) {
    const side = await newRun(project, { command: `sh '${project.path('start.sh')}'`, env }).side(revision);
    const { app, get } = await running(side.plans);
    expect((await get('/me')).env).toMatchObject({ ...env, DATA: `sqlite:///${side.cwd}/data/a` });
    expect(app.warnings).toEqual([expect.stringContaining('app.env.NEW has an absolute path into the working tree')]);
  }
});

test("a restart deploys a ref with the side's variables, and the next test has the side's own files", async () => {
  const project = createProject({}, { git: true });
  const side = await newRun(project, { command: SERVER, scope: 'worker' }).side({ env: { FIX: 'on' } });
  const { stack, app, get } = await running(side.plans);
  await app.restart('SIGTERM', false, { revision: 'main' });
  expect(await get('/me')).toMatchObject({ cwd: expect.stringContaining('/cache/'), env: { FIX: 'on' } });
  await stack.reset();
  await stack.begin({ timeline: new Timeline(), onDeath: () => {} });
  expect((await get('/me')).cwd).toBe(project.dir);
});

test('a server that finds its folder locked runs from a copy, then and for the rest of the run', async () => {
  const project = createProject({ 'app.txt': 'old', '.gitignore': 'node_modules\n' }, { git: true });
  project.write({ 'app.txt': 'new', '.astro/dev.json': '' });
  const command = `test -e .astro/dev.json && echo Another astro dev server is already running. && cat; ${SERVER}`;
  const run = newRun(project, { command });
  const { cwd } = await (await running((await run.side()).plans)).get('/me');
  const next = await run.side();
  expect([cwd === project.dir, next.cwd, next.read('app.txt')]).toEqual([false, cwd, 'new']);
});

test.for([
  { name: 'follows PORT gets a port and a copy of its own', command: SERVER, own: true },
  { name: 'ignores PORT takes turns', command: `PORT=$FIXED ${SERVER}`, own: false },
])("a second worker's webServer that $name", async ({ command, own }) => {
  const { port, release } = await claimPort();
  release();
  const project = createProject({}, { git: true });
  const app = appOfWebServers([{ command, port, env: { PORT: `${port}`, FIXED: `${port}` } }], { parallel: true });
  const { get, stack } = await running((await newRun(project, app).side(undefined, [], 1)).plans);
  const { env, cwd } = await get('/me');
  expect([env.PORT !== `${port}`, cwd !== project.dir, stack.urls.get('app')]).toEqual([
    own,
    own,
    `http://localhost:${port}`,
  ]);
});
