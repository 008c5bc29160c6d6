import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/project.js';
import { DEFECTS, OVERFIXES } from './defects.js';
import { expectDemoProven, expectPlainUsePasses, playwright } from './runs.js';

test('there are 20 defects and three fixes that go too far, and the docs link to each', () => {
  expect([DEFECTS.length, OVERFIXES.length]).toEqual([20, 3]);
  const docs = readFileSync(join(ROOT, 'demo/README.md'), 'utf8');
  const patches = [...DEFECTS.map((name) => `defects/${name}`), ...OVERFIXES.map((name) => `overfixes/${name}`)];
  expect(patches.filter((patch) => !docs.includes(`(${patch}.patch)`))).toEqual([]);
});

test('prove gives proven for a defect of each incident, and guarded for the guards', () => {
  const defects = [
    'handoff-reconcile',
    'remove-stale-copy',
    'reset-mixed-output',
    'resume-stale-gate',
    'resync-dead-cursor',
  ];
  return expectDemoProven('desktop', ['--no-recording'], defects);
});

test('plain use passes with a defect of each transport', () =>
  expectPlainUsePasses(['handoff-inflight', 'resync-dead-cursor', 'resume-stale-gate']));

test('each guard fails on a fix that goes too far', async () => {
  const only = ['--project', 'overfix *', '--reporter', 'json'];
  const { stdout } = await playwright(['--config', 'tests/demo/playwright.config.ts', ...only]);
  const specs = JSON.parse(stdout).suites.flatMap((suite) => suite.specs);
  const firstErrors = specs.flatMap(({ tests }) => tests.map((it) => [it.projectName, it.results[0].error?.message]));
  expect(Object.fromEntries(firstErrors)).toEqual({
    'overfix handoff': expect.stringContaining('unexpected value "Replying"'),
    'overfix resume': expect.stringContaining('/api/chats/dinner/streams'),
    'overfix resync': expect.stringContaining('/api/chats/servers/messages'),
  });
});
