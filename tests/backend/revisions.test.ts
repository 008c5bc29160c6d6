import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { createProject, Project, type Files } from '../support/project.js';
import { newRun, patchOf } from './sides.js';

/** `old` is committed, and `new` is not. */
function changed(files: Files = {}) {
  const project = createProject({ 'app.txt': 'old\n', ...files }, { git: true, name: 'my app' });
  project.write({ 'app.txt': 'new\n' });
  return project;
}

describe('a git ref', () => {
  test('runs in a private copy, and the working tree in place', async () => {
    const project = changed();
    const run = newRun(project);
    const [before, after] = [await run.side('main'), await run.side()];
    expect(before.read('app.txt')).toBe('old\n');
    expect(before.cwd.startsWith(project.dir)).toBe(false);
    expect(before.info).toEqual({ label: 'main', commit: project.git('rev-parse', 'main') });
    expect(after).toMatchObject({ cwd: project.dir, info: { label: 'working tree', modified: true } });
  });

  test('leaves the repository as it was, to the byte, and runs none of its hooks', async () => {
    const project = changed({ 'a.patch': patchOf('app.txt', 'new', 'patched') });
    project.write({ 'staged.txt': '1', 'untracked.txt': '2' });
    project.git('add', 'staged.txt');
    project.write({ '.git/hooks/post-index-change': '#!/bin/sh\ntouch hooked\n' });
    execaSync('chmod', ['+x', project.path('.git/hooks/post-index-change')]);
    const files = () =>
      readdirSync(project.path('.git'), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .map((file) => [file, statSync(file).size, file.includes('/objects/') || statSync(file).mtimeMs]);
    const state = () => [
      project.git('--no-optional-locks', 'status', '--porcelain', '--ignored'),
      project.git('worktree', 'list'),
      files(),
    ];
    const earlier = state();
    const run = newRun(project, { setup: 'touch built' });
    await run.side('main');
    await run.side({ patch: 'a.patch' });
    expect(state()).toEqual(earlier);
  });

  test('keeps its place in a monorepo, and each service its source', async () => {
    const project = createProject({ 'apps/my web/app.txt': 'old', 'api/api.txt': 'old' }, { git: true });
    project.write({ 'apps/my web/app.txt': 'new', 'model/model.txt': 'new' });
    const model = { command: 'true', cwd: '../../model', source: 'working-tree' as const };
    const services = { api: { command: 'true', cwd: '../../api' }, model };
    const side = await newRun(project, { services }, 'apps/my web').side({ ref: 'main', env: { A: '1' } });
    expect(side.read('app.txt')).toBe('old');
    expect(side.plans.slice(1)).toMatchObject([
      { cwd: join(side.cwd, '../../api'), env: { A: '1' } },
      { cwd: project.path('model') },
    ]);
    expect(side.plans[2]!.env).toEqual({});

    const lacking = newRun(project, { services: { model: { ...model, source: undefined } } }, 'apps/my web');
    await expect(lacking.side('main')).rejects.toThrow(/no such folder in the revision main.*source: 'working-tree'/);
  });

  test("takes .env files, but never today's build", async () => {
    const project = changed({ '.gitignore': 'node_modules\ndist\n.env\n' });
    project.write({ 'dist/app.txt': 'new', '.env': 'A=1' });
    const side = await newRun(project).side('main');
    expect(side.read('.env')).toBe('A=1');
    expect(existsSync(join(side.cwd, 'dist'))).toBe(false);
  });

  test('has its submodules as they were, and works from a linked worktree', async () => {
    const library = createProject({ 'lib.txt': 'old' }, { git: true });
    const project = changed();
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'lib');
    project.commit('Add a library');
    project.write({ 'lib/lib.txt': 'new' });
    expect((await newRun(project).side('main')).read('lib/lib.txt')).toBe('old');

    project.git('worktree', 'add', '../linked');
    expect((await newRun(new Project(project.path('../linked'))).side('main~1')).read('app.txt')).toBe('old\n');
  });

  test.for(['main', 'origin/main', 'v1.0', 'HEAD~1'])(
    'in a shallow clone, %s gets a line that fetches it',
    async (ref) => {
      const origin = changed();
      origin.git('tag', 'v1.0');
      origin.git('checkout', '-b', 'fix');
      origin.commit('Fix');
      origin.git('clone', '--depth=1', '--branch=fix', `file://${origin.dir}`, '../shallow');
      const clone = new Project(origin.path('../shallow'));
      const message = await newRun(clone)
        .side(ref)
        .then(() => '', String);
      expect(message).toContain('This clone is shallow');
      clone.git(.../git (fetch .*)/.exec(message)![1]!.split(' '));
      expect((await newRun(clone).side(ref)).read('app.txt')).toBe('old\n');
    },
  );
});

describe('a patch', () => {
  test('applies over uncommitted, untracked and ignored files', async () => {
    const project = changed({ '.gitignore': 'node_modules\nlocal.json\n', 'gone.txt': '' });
    project.write({ 'a.patch': patchOf('app.txt', 'new', 'patched'), 'extra.txt': 'extra', 'local.json': '{}' });
    execaSync('rm', [project.path('gone.txt')]);
    const side = await newRun(project).side({ patch: 'a.patch' });
    expect(['app.txt', 'extra.txt', 'local.json'].map(side.read)).toEqual(['patched\n', 'extra', '{}']);
    expect(existsSync(join(side.cwd, 'gone.txt'))).toBe(false);
    expect(project.read('app.txt')).toBe('new\n');
  });

  test.for(['web/app.txt', 'app.txt'])('may name its file as %s in a monorepo', async (file) => {
    const project = createProject({ 'web/app.txt': 'a\n', 'web/a.patch': patchOf(file, 'a', 'b') }, { git: true });
    expect((await newRun(project, {}, 'web').side({ patch: 'a.patch' })).read('app.txt')).toBe('b\n');
  });

  test('needs no repository, and several apply in order', async () => {
    const patches = { '1.patch': patchOf('app.txt', 'a', 'b'), '2.patch': patchOf('app.txt', 'b', 'c') };
    const project = createProject({ 'app.txt': 'a\n', 'old/app.txt': 'b\n', ...patches });
    expect((await newRun(project).side({ patch: ['1.patch', '2.patch'] })).read('app.txt')).toBe('c\n');
    expect((await newRun(project).side({ dir: 'old', patch: '2.patch' })).read('app.txt')).toBe('c\n');
    expect(project.has('.git')).toBe(false);
  });

  test('of `instrument` goes once into each side that lacks it', async () => {
    const project = createProject({ 'app.txt': 'a\nb\nc\nbug\n' }, { git: true });
    project.write({ 'app.txt': 'a\npoint\nb\nc\nbug\n' });
    project.write({ 'point.patch': `${project.git('diff')}\n`, 'app.txt': 'a\npoint\nb\nc\nfix\n' });
    const side = (revision?: string) => newRun(project).side(revision, ['point.patch']);
    expect((await side('main')).read('app.txt')).toBe('a\npoint\nb\nc\nbug\n');
    expect((await side()).cwd).toBe(project.dir);
    project.write({ 'app.txt': 'a\nb\nc\nfix\n' });
    expect((await side()).read('app.txt')).toBe('a\npoint\nb\nc\nfix\n');
  });
});

test('a directory stands for the repository, or for a folder on the way to the app', async () => {
  const project = createProject(
    { 'web/server/a': '', 'whole/web/server/a': '', 'part/server/a': '', 'own/a': '' },
    { git: true },
  );
  const run = newRun(project, { cwd: 'server' }, 'web');
  expect((await run.side('../whole')).cwd).toBe(project.path('whole/web/server'));
  expect((await run.side('../part')).cwd).toBe(project.path('part/server'));
  expect((await run.side(project.path('own'))).cwd).toBe(project.path('own'));
});

test('`env` alone runs in place without git, and its label hides what may be a secret', async () => {
  const project = createProject({});
  const side = await newRun(project).side({ env: { FIX: '', KEY: 'hunter2' } });
  expect(side).toMatchObject({ cwd: project.dir, env: { FIX: '' }, info: { label: 'working tree + FIX= KEY=…' } });
});

test('two sides are the same when their files, variables and addresses are', async () => {
  const project = changed({ 'a/x': '1', 'b/x': '1', 'c/x': '2', 'fix.patch': patchOf('app.txt', 'old', 'new') });
  project.git('branch', 'twin');
  project.write({ 'test-results/left.txt': '', 'out/results.json': '{ "schema": 1, "scenarios": [] }' });
  project.write({ 'found/findings.json': '{ "schema": 1, "findings": [] }', 'found/report.html': '' });
  const run = newRun(project, { env: { FIX: 'on' } });
  expect(await run.same('main', 'twin')).toBe(true);
  expect(await run.same({ ref: 'main', patch: 'fix.patch' })).toBe(true);
  expect(await run.same('.')).toBe(true);
  expect(await run.same('./a', './b')).toBe(true);
  expect(await run.same({ env: { FIX: 'on' } })).toBe(true);
  expect(await run.same({ url: 'http://localhost:1' }, { url: 'http://localhost:1/' })).toBe(true);

  expect(await run.same('main')).toBe(false);
  expect(await run.same('./a', './c')).toBe(false);
  expect(await run.same({ env: { FIX: '' } })).toBe(false);
  expect(await run.same({ url: 'http://localhost:1' })).toBe(false);
});

test.for([
  { revision: 'mian', error: "Unknown git ref 'mian'. Did you mean 'main'?" },
  { revision: '--output=x', error: "Unknown git ref '--output=x'" },
  { revision: 'old', error: "write './old'" },
  { revision: './nowhere', error: 'is not a directory' },
  { revision: './bad.patch', error: "use { patch: './bad.patch' }" },
  { revision: { patch: 'none.patch' }, error: 'There is no patch at' },
  {
    revision: { patch: 'bad.patch' },
    error: /bad.patch does not apply to working tree:\n.*patch failed: app.txt[^]*different there.*git diff/,
  },
  { revision: { patch: 'elsewhere.patch' }, error: 'Its paths must be relative' },
  { revision: { patch: 'cut.patch' }, error: 'The file is damaged' },
  { revision: { patch: 'app.txt' }, error: 'No valid patches' },
  { revision: 'main', app: { url: 'http://localhost:1' }, error: 'would have no effect' },
])('refuses $revision', async ({ revision, app, error }) => {
  const project = changed({
    'old/app.txt': '',
    'bad.patch': patchOf('app.txt', 'other', 'b'),
    'elsewhere.patch': patchOf('src/app.txt', 'new', 'b'),
    'cut.patch': patchOf('app.txt', 'new', 'b').slice(0, -3),
  });
  await expect(newRun(project, app).side(revision)).rejects.toThrow(error);
});

test('a ref outside a repository says how to name a directory', async () => {
  await expect(newRun(createProject({})).side('main')).rejects.toThrow(/no git repository.*write '.\/main'/);
});
