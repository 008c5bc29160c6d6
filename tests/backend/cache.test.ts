import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { createProject, type Project } from '../support/project.js';
import { newRun, patchOf } from './sides.js';

/** An app whose `setup` builds, and counts its runs outside the project. */
function built(project: Project) {
  const setup = `echo >> '${project.path('../setups')}' && cp app.txt built.txt`;
  return { app: { setup }, setups: () => project.read('../setups').length };
}

/** A revision as a new run finds it, after the earlier ones have ended. */
async function inOwnRun(project: Project, app: object, revision: string) {
  return (await newRun(project, app).side(revision)).cwd;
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

  test('undoes what the app wrote into the copy in an earlier run', async () => {
    const project = createProject({ 'app.txt': 'old' }, { git: true });
    const { app, setups } = built(project);
    const cwd = await inOwnRun(project, app, 'main');
    writeFileSync(join(cwd, 'data.db'), 'rows');
    expect(await inOwnRun(project, app, 'main')).toBe(cwd);
    expect([existsSync(join(cwd, 'data.db')), setups()]).toEqual([false, 1]);

    writeFileSync(join(cwd, 'app.txt'), 'bad');
    await inOwnRun(project, app, 'main');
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
