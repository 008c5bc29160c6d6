import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject, ROOT } from './support/project.js';

const installed = async (program) =>
  !(await execa(program, ['--version'], { preferLocal: true, reject: false })).failed;
const { jobs } = parse(readFileSync(join(ROOT, 'docs/prove.yml'), 'utf8'));

test.runIf(await installed('actionlint'))('actionlint accepts both workflows', async () => {
  const options = { cwd: ROOT, preferLocal: true, all: true, reject: false };
  const { exitCode, all } = await execa('actionlint', ['.github/workflows/test.yml', 'docs/prove.yml'], options);
  expect([exitCode, all]).toEqual([0, '']);
});

const spec = (word) => `import { expect, test } from 'holdframe';
test('it says ${word}', async ({ page, evidence }) => {
  await page.goto('/');
  await evidence.check('the text', async () => expect(await page.innerText('body')).toContain('${word}'));
});`;
const server = (text) => `import { createServer } from 'node:http';
createServer((_, response) => response.end('${text}')).listen(process.env.PORT);`;

test.runIf(await installed('jq'))("the users' workflow proves the specs that a pull request brings", async () => {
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
  project.write({ 'server.js': server('old and new'), [added]: spec('new') });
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
  await runStep('merge', 'merge');

  expect(project.results().scenarios).toMatchObject([{ file: added, verdict: 'proven' }]);
  expect(project.read('summary').match(/^## .*/gm)).toEqual(['## holdframe: 1 proven']);
  expect(project.has('ran')).toBe(false);
});
