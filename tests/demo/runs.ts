// `npm test` makes each of these runs in part, and the ecosystem tests make them whole.
import { expect } from 'vitest';
import { createProject, Project, ROOT } from '../support/project.js';
import { DEFECTS, OVERFIXES } from './defects.js';

const root = new Project(ROOT);

export async function expectDemoProven(project: string, flags: string[] = [], defects = DEFECTS) {
  const scratch = createProject({});
  const only = defects === DEFECTS ? [] : ['--grep', [...defects, 'guard'].map((name) => ` ${name}:`).join('|')];
  const args = ['prove', ...flags, ...only, '--project', project, '--repeat', '1', '--out', scratch.path('out')];
  const { exitCode, all } = await root.holdframe(args);
  expect(exitCode, all).toBe(0);

  const judged = scratch.results('out').scenarios.filter(({ verdict }) => verdict !== 'skipped');
  const expected = [...defects.map((name) => `${name} proven`), ...OVERFIXES.map((name) => `${name} guard guarded`)];
  expect(new Set(judged.map(({ title, verdict }) => `${title.split(':')[0]} ${verdict}`))).toEqual(new Set(expected));
  for (const { title, before, diffs } of judged.filter(({ verdict }) => verdict === 'proven')) {
    expect(before.revision.label).toContain(`${title.split(':')[0]}.patch`);
    expect(Math.max(0, ...diffs.map(({ pixels }) => pixels)), `${title} has a telling shot`).toBeGreaterThan(100);
  }
}

export function playwright(args: string[]) {
  return root.playwright([...args, '--output', createProject({}).path('output')]);
}

/** Each defect is a race: with no fault, the app that has it works. */
export async function expectPlainUsePasses(defects: string[]) {
  const only = ['--project', 'defects', '--grep', defects.join('|')];
  const { exitCode, all } = await playwright(['--config', 'tests/demo/playwright.config.ts', ...only]);
  expect(exitCode, all).toBe(0);
  expect(all).toContain(`${defects.length} passed`);
}
