// The first release wrote proof/ and search/, the latter from first-release/journey.spec.ts. Never edit them.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, ROOT } from '../support/project.js';

function withStored(folder: string) {
  const project = createProject({});
  cpSync(join(ROOT, 'tests/promises', folder), project.path('stored'), { recursive: true });
  return project;
}

test('its results and timelines give a report, even after an editor has saved them', async () => {
  const project = withStored('proof');
  const stored = project.results('stored');
  project.write({ 'stored/results.json': `\ufeff${project.read('stored/results.json').replaceAll('\n', '\r\n')}` });
  const run = await project.holdframe(['merge', 'stored']);

  expect(run.exitCode, run.all).toBe(1);
  expect(project.results()).toEqual(stored);
  expect(project.read('artifacts/latest/report.html')).toContain('data:image/png');
  expect(project.read('artifacts/latest/report.html')).not.toMatch(/is missing or unreadable|has no timeline/);
});

test('its findings give a report, and lose nothing', async () => {
  const project = withStored('search');
  const run = await project.holdframe(['merge', 'stored']);

  expect(run.exitCode, run.all).toBe(1);
  const [stored, merged] = ['stored', 'artifacts/explore'].map((dir) =>
    JSON.parse(project.read(`${dir}/findings.json`)),
  );
  expect(merged).toMatchObject(stored);
  expect(project.read('artifacts/explore/report.html')).toContain('the log has words');
  expect(project.read('artifacts/explore/report.html')).not.toMatch(/is missing or unreadable|has no timeline/);
  expect(run.all).not.toContain('undefined');
});
