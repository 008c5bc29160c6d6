import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject, ROOT } from './support/project.js';

const { jobs } = parse(readFileSync(join(ROOT, 'docs/prove.yml'), 'utf8'));

test('actionlint accepts every workflow', async () => {
  const shipped = readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.yml'))
    .map((name) => `docs/${name}`);
  const options = { cwd: ROOT, preferLocal: true, all: true, reject: false };
  const { exitCode, all } = await execa('actionlint', ['.github/workflows/test.yml', ...shipped], options);
  expect([exitCode, all]).toEqual([0, '']);
});

test.for(['prove', 'nightly'])(
  'in %s.yml each shard brings its own folder, which a single download would not get',
  (name) => {
    const all: { steps: { with?: object }[] }[] = Object.values(
      parse(readFileSync(join(ROOT, `docs/${name}.yml`), 'utf8')).jobs,
    );
    const inputs = all.flatMap(({ steps }) => steps.map((step) => step.with));
    expect(inputs).toContainEqual(
      expect.objectContaining({ name: 'shard-${{ matrix.shard }}', path: 'artifacts/shard-*' }),
    );
    expect(inputs).toContainEqual({ pattern: 'shard-*', 'merge-multiple': true, path: 'artifacts' });
  },
);

const spec = (word) => `import { expect, test } from 'holdframe';
test('it says ${word}', async ({ page, evidence }) => {
  await page.goto('/');
  await evidence.check('the text', async () => expect(await page.innerText('body')).toContain('${word}'));
});`;
const server = (text) => `import { createServer } from 'node:http';
createServer((_, response) => response.end('${text}')).listen(process.env.PORT);`;

test("the users' workflow proves the specs that a pull request brings", async () => {
  const project = createProject(
    {
      'playwright.config.ts': `import { defineConfig } from 'holdframe';
        export default defineConfig({ testDir: 'specs', projects: [{ name: 'one' }], use: { app: { command: 'node server.js' } } });`,
      'server.js': server('old'),
      'specs/old.spec.ts': spec('old'),
    },
    { git: true },
  );
  mkdirSync(project.path('node_modules/.bin'));
  symlinkSync(join(ROOT, 'bin/holdframe.js'), project.path('node_modules/.bin/holdframe'));
  const added = 'specs/[id] $(touch ran).spec.ts';
  project.write({ 'server.js': server('old and new'), [added]: spec('new'), '.github/workflows/comment.yml': '' });
  project.commit('The pull request');

  const runStep = async (job, id, env = {}) => {
    const step = jobs[job].steps.find((candidate) => candidate.id === id);
    const github = { GITHUB_OUTPUT: project.path('output'), GITHUB_STEP_SUMMARY: project.path('summary') };
    const options = { cwd: project.dir, env: { ...github, ...step.env, ...env }, all: true, reject: false };
    const { exitCode, all } = await execa('bash', ['-ec', step.run], options);
    expect(exitCode, all).toBe(0);
  };
  await runStep('select', 'changed');
  const SPECS = project.read('output').replace(/^specs=/, '');
  expect(JSON.parse(SPECS)).toEqual([added]);
  // One spec leaves the second shard empty, as most pull requests will.
  for (const SHARD of ['1', '2']) await runStep('prove', 'prove', { SPECS, SHARD, SHARDS: '2' });
  await runStep('merge', 'merge', { ASSETS_URL: 'https://example.test/7' });

  expect(project.results().scenarios).toMatchObject([{ file: added, verdict: 'proven' }]);
  expect(project.read('summary').match(/^## .*/gm)).toEqual(['## holdframe: 1 proven']);
  expect(project.read('summary')).toContain(`(https://example.test/7/${project.results().scenarios[0]!.proof})`);
  expect(project.has('ran')).toBe(false);
});

/** Stands in for GitHub: it has one pull request, and keeps its comments in a file. */
const GH = `#!/usr/bin/env node
import fs from 'node:fs';
const [call, file] = [process.argv.slice(2).join(' '), process.env.COMMENTS];
const comments = JSON.parse(fs.readFileSync(file, 'utf8'));
const body = () => fs.readFileSync('comment.md', 'utf8');
if (call.includes('/pulls')) console.log(JSON.stringify([{ number: 7, head: { sha: 'latest' } }]));
else if (call.includes('POST repos/o/r/issues/7/')) comments.push({ id: comments.length, user: { login: 'github-actions[bot]' }, body: body() });
else if (call.includes('PATCH')) comments[call.match(/comments.(\\d+)/)[1]].body = body();
else if (call.includes('issues/7/comments')) console.log(JSON.stringify(comments));
fs.writeFileSync(file, JSON.stringify(comments));`;

test('the comment workflow posts once, updates that, and is the only one that may write', async () => {
  const text = readFileSync(join(ROOT, 'docs/comment.yml'), 'utf8');
  const steps = parse(text).jobs.comment.steps;
  const other = { id: 0, user: { login: 'someone' }, body: '<!-- holdframe --> mine' };
  const project = createProject({ 'bin/gh': GH, 'comments.json': JSON.stringify([other]) });
  chmodSync(project.path('bin/gh'), 0o755);
  project.git('init', '--bare', 'o/r');
  const run = async (RUN: string, HEAD_SHA: string, files: Record<string, string>) => {
    project.write({ [`${RUN}/output`]: '' });
    for (const [name, content] of Object.entries(files)) project.write({ [`${RUN}/evidence/${name}`]: content });
    const github = { GH_REPO: 'o/r', GITHUB_SERVER_URL: project.dir, GITHUB_OUTPUT: 'output', RUN, HEAD_SHA };
    const own = { PATH: `${project.path('bin')}:${process.env.PATH}`, COMMENTS: project.path('comments.json') };
    for (const step of steps) {
      const NUMBER = project.read(`${RUN}/output`).trim().replace('number=', '');
      if (step.if && (!NUMBER || (step.id === 'pictures' && !files['summary.md']))) continue;
      await execa('bash', ['-ec', step.run], {
        cwd: project.path(RUN),
        env: { ...github, ...own, ...step.env, NUMBER },
      });
    }
    return JSON.parse(project.read('comments.json')).map(({ body }) => body.split('\n')[1] ?? body);
  };
  const evidence = (summary) => ({
    'summary.md': summary,
    'proofs/a/proof.png': 'png',
    'run.sh': '',
    '.github/a.png': '',
  });

  expect(await run('1', 'latest', evidence('first $(touch ran)'))).toEqual([other.body, 'first $(touch ran)']);
  expect(await run('2', 'latest', evidence('second'))).toEqual([other.body, 'second']);
  expect(await run('3', 'overtaken', evidence('old'))).toEqual([other.body, 'second']);
  expect(project.git('-C', 'o/r', 'ls-tree', '-r', '--name-only', 'holdframe-pr-7')).toBe('2/proofs/a/proof.png');
  expect(await run('4', 'latest', {})).toEqual([other.body, 'The latest push left no evidence.']);
  expect(text).not.toContain('uses:');
  expect(readFileSync(join(ROOT, 'docs/prove.yml'), 'utf8')).not.toMatch(/: write\b/);
});
