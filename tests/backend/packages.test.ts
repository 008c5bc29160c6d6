import { chmodSync, existsSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createProject, type Files, type Project } from '../support/project.js';
import { SERVER } from './machine.js';
import { newRun } from './sides.js';
import { running } from './stacks.js';

afterEach(() => vi.unstubAllEnvs());

const LIB = 'node_modules/lib/index.js';

/** Two commits, `main~1` and `main`, and an installed package. */
function installed(files: Files = {}) {
  const project = createProject({ 'app.txt': '1', ...files }, { git: true });
  project.write({ 'app.txt': '2', [LIB]: 'lib' });
  project.commit('Move on');
  return project;
}

function link(project: Project, file: string, target: string) {
  mkdirSync(dirname(project.path(file)), { recursive: true });
  symlinkSync(target, project.path(file));
}

describe("a copy's packages", () => {
  test("are real files, and its workspace packages are the revision's own", async () => {
    const project = installed({ 'packages/core/index.js': 'old' });
    project.write({ 'node_modules/.vite/deps.js': 'new', 'packages/core/index.js': 'new' });
    project.write({ 'node_modules/.modules.yaml': `root: ${project.dir}` });
    link(project, 'node_modules/@my/core', '../../packages/core');
    link(project, 'node_modules/absolute', project.path('packages/core'));
    const { cwd, read, warnings } = await newRun(project).side('main');
    expect([lstatSync(join(cwd, 'node_modules/lib')).isDirectory(), statSync(join(cwd, LIB)).nlink]).toEqual([true, 1]);
    expect([LIB, 'node_modules/@my/core/index.js', 'node_modules/absolute/index.js'].map(read)).toEqual([
      'lib',
      'old',
      'old',
    ]);
    expect(read('node_modules/.modules.yaml')).toBe(`root: ${cwd}`);
    expect([existsSync(join(cwd, 'node_modules/.vite')), warnings]).toEqual([false, []]);
  });

  test("take what its set-up writes, which reaches neither the user's files nor another copy", async () => {
    const project = installed();
    project.write({ '../node_modules/above/index.js': 'above', '../linked/index.js': 'linked' });
    link(project, 'node_modules/linked', '../../linked');
    link(project, 'shortcut', project.path('app.txt'));
    project.commit('Add a link');
    vi.stubEnv('INIT_CWD', project.dir);
    const targets = [LIB, '../node_modules/above/index.js', 'node_modules/linked/index.js', 'shortcut'];
    const setup = `for f in ${targets.join(' ')} $INIT_CWD/.gitignore '${project.path('out.txt')}'; do printf + >> $f; done`;
    const run = newRun(project, { setup });
    const [first, second] = [await run.side('main'), await run.side('main~1')];
    expect(targets.map(first.read)).toEqual(['lib+', 'above+', 'linked+', '2+']);
    expect([second.read(LIB), second.read('out.txt')]).toEqual(['lib+', '+']);
    expect(targets.map((file) => project.read(file))).toEqual(['lib', 'above', 'linked', '2']);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('pass from an idle copy to the next, without what the app wrote in them', async () => {
    const project = installed();
    project.write({ 'node_modules/lib/big.js': '', 'node_modules/lib/gone.js': '' });
    const run = newRun(project);
    const first = await run.side('main~1');
    const inode = statSync(join(first.cwd, 'node_modules/lib/big.js')).ino;
    writeFileSync(join(first.cwd, LIB), 'bad');
    writeFileSync(join(first.cwd, 'node_modules/lib/added.js'), '');
    mkdirSync(join(first.cwd, 'node_modules/removed/since'), { recursive: true });
    rmSync(join(first.cwd, 'node_modules/lib/gone.js'));

    const second = await run.side('main');
    expect(statSync(join(second.cwd, 'node_modules/lib/big.js')).ino).toBe(inode);
    expect([second.read(LIB), second.run('ls', 'node_modules/lib')]).toEqual(['lib', 'big.js\ngone.js\nindex.js']);
    expect((await run.side('main~1')).read(LIB)).toBe('lib');
  });

  test('stay while a process runs in it', async () => {
    const run = newRun(installed(), { command: SERVER });
    const first = await run.side('main~1');
    await running(first.plans);
    expect([(await run.side('main')).read(LIB), first.read(LIB)]).toEqual(['lib', 'lib']);
  });

  test.for([undefined, 'echo > node_modules/generated'])(
    "follow the user's, and are mended for a new run, with set-up %s",
    async (setup) => {
      const project = installed();
      const side = () => newRun(project, { setup }).side('main');
      writeFileSync(join((await side()).cwd, LIB), 'bad');
      expect((await side()).read(LIB)).toBe('lib');
      project.write({ [LIB]: 'edited' });
      expect((await side()).read(LIB)).toBe('edited');
    },
  );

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
    writeFileSync(project.path('.venv/bin/serve'), `#!${python}\nimport chat, lib\nprint(lib.NAME, chat.AGE)\n`, {
      mode: 0o755,
    });
    project.write({ 'src/chat.py': 'AGE = "new"' });
    // As in a shell in which it was activated.
    vi.stubEnv('PATH', `${project.path('.venv/bin')}:${process.env.PATH}`);
    vi.stubEnv('VIRTUAL_ENV', project.path('.venv'));
    const side = await newRun(project, {
      setup: 'serve > said; cd $VIRTUAL_ENV/lib/*/site-packages; echo "; NAME = 2" >> lib.py',
    }).side('main');
    expect(side.read('said')).toBe('lib old\n');
    expect(execaSync(project.path('.venv/bin/serve')).stdout).toBe('lib new');

    project.write({ 'requirements.txt': 'flask==2\n' });
    project.commit('Pin');
    project.write({ 'requirements.txt': 'flask==3\n' });
    await expect(newRun(project).side('main')).rejects.toThrow(/other packages.*requirements.txt. Install its own/);
  });
});

describe('a revision that asks for other packages', () => {
  const manifest = (field: string, packages: object) => JSON.stringify({ [field]: packages });
  const lock = (versions: Record<string, string>) =>
    manifest(
      'packages',
      Object.fromEntries(Object.entries(versions).map(([name, version]) => [`node_modules/${name}`, { version }])),
    );

  /** An installer that only says that it ran. A real one runs in tests/ecosystem. */
  function stubInstallers(
    project: Project,
    script = 'mkdir -p node_modules/lib; printf "${0##*/} $1" > node_modules/lib/index.js',
  ) {
    for (const name of ['npm', 'pnpm', 'yarn']) {
      project.write({ [`../bin/${name}`]: `#!/bin/sh\n${script}` });
      chmodSync(project.path(`../bin/${name}`), 0o755);
    }
    vi.stubEnv('PATH', `${project.path('../bin')}:${process.env.PATH}`);
  }

  test.for([
    ['package-lock.json', lock({ lib: '1' }), lock({ lib: '2' }), 'npm ci'],
    ['pnpm-lock.yaml', 'lib@1: {}\n', 'lib@2: {}\n', 'pnpm install'],
    ['yarn.lock', 'a:\n  version "1"\nb:\n  version "1"\n', 'a:\n  version "2"\nb:\n  version "1"\n', 'yarn install'],
    ['package-lock.json', lock({ lib: '1', holdframe: '1' }), lock({ lib: '1', holdframe: '2', more: '1' }), 'lib'],
    ['pnpm-lock.yaml', 'lib@1: {}\n', 'holdframe@1: {}\r\nlib@1: {}\r\n', 'lib'],
  ])('in %s (%j, today %j) gets: %s', async ([file, then, now, gets]) => {
    const project = installed({ [file!]: then! });
    project.write({ [file!]: now! });
    stubInstallers(project);
    expect((await newRun(project).side('main')).read(LIB)).toBe(gets);
  });

  test('gets them where only a patch of a package differs', async () => {
    const project = installed({ 'package-lock.json': lock({ lib: '1' }) });
    project.write({ 'patches/lib+1.0.0.patch': 'fix' });
    stubInstallers(project);
    expect((await newRun(project).side('main')).read(LIB)).toBe('npm ci');
  });

  test.for(['dependencies', 'devDependencies'])(
    "in %s is refused without a lock file, unless today's are allowed",
    async (field) => {
      const project = installed({ 'package.json': manifest(field, { lib: '1' }) });
      project.write({ 'package.json': manifest(field, { lib: '2' }) });
      await expect(newRun(project).side('main')).rejects.toThrow(
        /main asks for other packages.*package.json.*revisions.packages/,
      );
      const allowed = await newRun(project, {}, '.', 'working-tree').side('main');
      expect([allowed.read(LIB), allowed.warnings]).toEqual(['lib', [expect.stringContaining("It ran with today's")]]);
    },
  );

  test('is told which `file:` dependency its copy lacks', async () => {
    const project = installed({
      '.gitignore': 'node_modules\nvendor\n',
      'package.json': manifest('dependencies', { mine: 'file:vendor/mine' }),
    });
    project.write({ 'vendor/mine/index.js': '' });
    link(project, 'node_modules/mine', '../vendor/mine');
    const hint = 'package.json depends on "mine": "file:vendor/mine", and a copy of the revision has no vendor/mine';
    await expect(newRun(project).side('main')).rejects.toThrow(hint);
    stubInstallers(project, 'exit 1');
    await expect(newRun(project, { setup: 'npm ci' }).side('main')).rejects.toThrow(hint);
  });
});
