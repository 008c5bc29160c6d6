import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { strayPath } from '../../server/process/working-tree-paths.js';
import { createProject, type Project } from '../support/project.js';
import { newRun, patchOf } from './sides.js';

/** An app whose `setup` builds, and counts its runs outside the project. */
function built(project: Project) {
  const setup = `echo >> '${project.path('../setups')}' && cp app.txt built.txt`;
  return { app: { setup }, setups: () => project.read('../setups').length };
}

/** A revision as a new run finds it, in a process of its own, which holds no lease afterwards. */
function inOwnRun(project: Project, app: object, revision: unknown) {
  const from = (file: string) => JSON.stringify(new URL(`../../dist/server/${file}`, import.meta.url));
  const script = `
    import { processesOf } from ${from('process/merge.js')};
    import { RunMemory } from ${from('system/once.js')};
    import { prepare } from ${from('revision/prepare.js')};
    import { resolve } from ${from('revision/resolve.js')};
    const processes = processesOf(${JSON.stringify({ command: 'true', ...app })});
    const project = { configDir: process.cwd(), processes, outputDirs: [], memory: new RunMemory(crypto.randomUUID()) };
    console.log((await prepare(project, await resolve(project, ${JSON.stringify(revision)}), () => {}))[0].cwd);`;
  const env = { HOLDFRAME_CACHE_DIR: project.path('../cache') };
  return execaSync(process.execPath, ['--input-type=module', '-e', script], { cwd: project.dir, env }).stdout;
}

describe('the cache', () => {
  test('serves a later run, until the branch, the patch, the files or the set-up change', async () => {
    const project = createProject({ 'app.txt': '1\n' }, { git: true });
    const { app, setups } = built(project);
    const build = async (revision, config = app) => (await newRun(project, config).side(revision)).read('built.txt');
    expect([await build('main'), await build('main'), setups()]).toEqual(['1\n', '1\n', 1]);
    project.write({ 'app.txt': '2\n' });
    project.commit('Move on');
    expect(await build('main')).toBe('2\n');
    expect(await build('main', { setup: 'echo other > built.txt' })).toBe('other\n');
    for (const to of ['3', '4']) {
      project.write({ '../a.patch': patchOf('app.txt', '2', to) });
      expect(await build({ patch: '../a.patch' })).toBe(`${to}\n`);
    }
    project.write({ 'later.txt': 'later' });
    expect((await newRun(project, app).side({ patch: '../a.patch' })).read('later.txt')).toBe('later');
  });

  test('undoes what the app wrote into the copy in an earlier run', () => {
    const project = createProject({ 'app.txt': 'old' }, { git: true });
    const { app, setups } = built(project);
    const cwd = inOwnRun(project, app, 'main');
    writeFileSync(join(cwd, 'data.db'), 'rows');
    expect(inOwnRun(project, app, 'main')).toBe(cwd);
    expect([existsSync(join(cwd, 'data.db')), setups()]).toEqual([false, 1]);

    writeFileSync(join(cwd, 'app.txt'), 'bad');
    inOwnRun(project, app, 'main');
    expect([execaSync('cat', ['app.txt'], { cwd }).stdout, setups()]).toEqual(['old', 2]);
  });

  test('keeps no copy whose set-up failed, and a run tries it only once', async () => {
    const project = createProject({ 'app.txt': 'old' }, { git: true });
    const { app, setups } = built(project);
    const setup = `${app.setup} && cat '${project.path('../network')}'`;
    const run = newRun(project, { setup });
    const failure = /app.setup .* exited with code 1.\nIts last output:\n {2}cat: /;
    await expect(run.side('main')).rejects.toThrow(failure);
    await expect(run.side('main')).rejects.toThrow(failure);
    project.write({ '../network': '' });
    await newRun(project, { setup }).side('main');
    expect(setups()).toBe(2);
  });

  test('the working tree is set up once in every run', async () => {
    const project = createProject({ 'app.txt': '1' });
    const { app, setups } = built(project);
    const run = newRun(project, app);
    await Promise.all([run.side(), run.side(), run.side({ env: { A: '1' } })]);
    project.write({ 'app.txt': '2' });
    expect([(await newRun(project, app).side()).read('built.txt'), setups()]).toEqual(['2', 2]);
  });
});

describe("the working tree's packages", () => {
  test("are lent to a copy, whose workspace packages are the revision's own", async () => {
    const project = createProject(
      { 'packages/core/index.js': 'module.exports = "old"', 'packages/core/package.json': '{}' },
      { git: true },
    );
    project.write({
      'node_modules/lib/index.js': 'module.exports = "lib"',
      'node_modules/.vite/deps.js': 'new',
      'packages/core/index.js': 'module.exports = "new"',
    });
    mkdirSync(project.path('node_modules/@my'));
    symlinkSync('../../packages/core', project.path('node_modules/@my/core'));
    const side = await newRun(project).side('main');
    expect(side.run('node', '-p', 'require("lib") + " " + require("@my/core")')).toBe('lib old');
    expect(existsSync(join(side.cwd, 'node_modules/.vite'))).toBe(false);
    expect(side.warning).toBeUndefined();
  });

  test('survive a set-up that empties node_modules', async () => {
    const project = createProject({}, { git: true });
    project.write({ 'node_modules/lib/index.js': 'lib' });
    await newRun(project, { setup: 'rm -rf node_modules/*' }).side('main');
    expect(project.read('node_modules/lib/index.js')).toBe('lib');
  });

  test('come with a warning where the revision asks for others', async () => {
    const project = createProject({ 'package.json': '{ "dependencies": { "lib": "1" } }' }, { git: true });
    project.write({ 'package.json': '{ "dependencies": { "lib": "2" } }' });
    expect((await newRun(project).side('main')).warning).toMatch(/other dependencies in package.json.*npm ci/);
  });

  test("include a Python environment, whose editable install is the revision's own", async () => {
    const project = createProject(
      { 'src/chat.py': 'AGE = "old"', '.gitignore': 'node_modules\n.venv\n' },
      { git: true },
    );
    execaSync('python3', ['-m', 'venv', '--without-pip', project.path('.venv')]);
    const python = project.path('.venv/bin/python');
    const site = execaSync(python, ['-c', 'import site; print(site.getsitepackages()[0])']).stdout;
    writeFileSync(join(site, 'chat.pth'), `${project.path('src')}\n`);
    writeFileSync(join(site, 'lib.py'), 'NAME = "lib"');
    const script = `#!${python}\nimport chat, lib\nprint(lib.NAME, chat.AGE)\n`;
    writeFileSync(project.path('.venv/bin/serve'), script, { mode: 0o755 });
    project.write({ 'src/chat.py': 'AGE = "new"' });
    const run = newRun(project);
    expect((await run.side('main')).run('.venv/bin/serve')).toBe('lib old');
    expect((await run.side()).run('.venv/bin/serve')).toBe('lib new');
  });
});

test('an absolute path from a revision back into the working tree gets a warning', async () => {
  const project = createProject({ 'old/a': '' }, { git: true });
  const run = newRun(project);
  const [ref, dir, today] = [await run.side('main'), await run.side('./old'), await run.side()];
  const command = `node ${project.path('server.js')}`;
  expect(strayPath(ref, command, {})).toContain('app.command has an absolute path into the working tree');
  expect(strayPath(dir, 'node a', { ROOT: project.dir })).toContain('app.env.ROOT');
  expect(strayPath(today, command, {})).toBeUndefined();
  expect(strayPath(dir, `node ${project.path('old/a')} ${project.dir}-data`, {})).toBeUndefined();
  expect(strayPath(ref, project.path('node_modules/.bin/vite'), {})).toBeUndefined();
});
