// first-release/ was written against the API of the first release, and passed on it. Never edit it to make this pass.
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createProject, Project, ROOT } from '../support/project.js';

const frozen = new Project(join(ROOT, 'tests/promises/first-release'));

test('its types still hold', async () => {
  const { all, exitCode } = await execa('tsc', ['-p', frozen.dir], { preferLocal: true, all: true, reject: false });
  expect(exitCode, all).toBe(0);
});

test('its specs still pass under Playwright', async () => {
  const output = createProject({}).path('output');
  const { all, exitCode } = await frozen.playwright(['gateway', 'tab', '--project', 'desktop', '--output', output]);
  expect(exitCode, all).toBe(0);
  expect(all).toContain('4 passed');
});

test('its proof and its guard keep their verdicts, under the same flags', async () => {
  const scratch = createProject({});
  const flags = '--config playwright.config.ts --grep . --project phone --workers 1 --repeat 1 --shard 1/1'.split(' ');
  const { all, exitCode } = await frozen.holdframe(['prove', 'proof', ...flags, '--out', scratch.path('out')]);
  expect(exitCode, all).toBe(0);
  expect(scratch.results('out').scenarios.map(({ verdict }) => verdict)).toEqual(['proven', 'guarded']);
});

test('a schedule that it wrote proves the fix', async () => {
  const scratch = createProject({});
  const files = ['--schedule', '../search/the-words-arrive.schedule.json', '--out', scratch.path('out')];
  const run = await frozen.holdframe(['prove', ...files, '--project', 'phone', '--repeat', '1', '--no-recording']);
  expect(run.exitCode, run.all).toBe(0);
  expect(scratch.results('out').scenarios).toMatchObject([{ verdict: 'proven' }]);
});
