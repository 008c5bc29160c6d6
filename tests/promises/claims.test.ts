// Release 7aee5f9 wrote claims/, from the test "notes" of ../explore/races.ts. Never edit it.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RACES, SPECS } from '../explore/races.js';
import { createProject, ROOT } from '../support/project.js';

const project = createProject({ ...RACES, 'a.spec.js': SPECS, fix: 'none' }, { git: true });
cpSync(join(ROOT, 'tests/promises/claims'), project.path('stored'), { recursive: true });

test('its kept test fails on the bug, and passes on the fix', async () => {
  project.write({ fix: 'none' });
  const buggy = await project.playwright(['stored/']);
  project.write({ fix: 'honest' });
  const fixed = await project.playwright(['stored/']);

  expect(buggy.all).toMatch(/“Call the plumber” vanished[^]* 1 failed/);
  expect(fixed.all).toMatch(/ 1 passed/);
});

test('its schedule proves the fix', async () => {
  project.write({ fix: 'honest' });
  const flags = ['--before=HEAD', '--repeat=1', '--no-recording', '--schedule=stored/notes.schedule.json'];
  const { all } = await project.holdframe(['prove', ...flags]);

  expect(project.results().scenarios, all).toMatchObject([{ verdict: 'proven' }]);
});

test('its findings lose nothing', async () => {
  const { exitCode, all } = await project.holdframe(['merge', 'stored']);

  expect(exitCode, all).toBe(1);
  expect(JSON.parse(project.read('artifacts/explore/findings.json'))).toMatchObject(
    JSON.parse(project.read('stored/findings.json')),
  );
});

test('its accepted id is listed with the remedy once it matches nothing', async () => {
  project.write({ fix: 'honest' });
  const flags = ['--grep=notes', '--faults=delay', '--no-recording', '--accept=stored/holdframe-accepted.json'];
  const { all } = await project.holdframe(['explore', ...flags]);

  expect(all).toMatch(/accepted id a32947-88f6a7/);
});
