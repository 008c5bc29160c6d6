import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, Project, ROOT } from '../support/project.js';
import { DEFECTS } from './defects.js';

const root = new Project(ROOT);
/** These only catch a hang. Each run builds and starts the demo dozens of times. */
const LONG = { timeout: 1_800_000 };

test('there are 20 defects, and the docs link to each', () => {
  expect(DEFECTS).toHaveLength(20);
  const docs = readFileSync(join(ROOT, 'docs/reproductions.md'), 'utf8');
  expect(DEFECTS.filter((defect) => !docs.includes(`(../demo/defects/${defect}.patch)`))).toEqual([]);
});

describe('at the root', () => {
  test('prove gives proven for every defect and guarded for the guards, at both widths', LONG, async () => {
    const scratch = createProject({});
    const { exitCode, all } = await root.holdframe(['prove', '--repeat', '1', '--out', scratch.path('out')]);
    expect(exitCode, all).toBe(0);

    const judged = scratch.results('out').scenarios.filter(({ verdict }) => verdict !== 'skipped');
    const verdicts = judged.map(({ title, project, verdict }) => `${title.split(':')[0]} ${project} ${verdict}`);
    const guards = ['handoff guard', 'resync guard', 'resume guard'];
    const expected = ['desktop', 'phone'].flatMap((project) => [
      ...DEFECTS.map((defect) => `${defect} ${project} proven`),
      ...guards.map((guard) => `${guard} ${project} guarded`),
    ]);
    expect(new Set(verdicts)).toEqual(new Set(expected));

    for (const { title, before, diffs } of judged.filter(({ verdict }) => verdict === 'proven')) {
      expect(before.revision.label).toContain(`${title.split(':')[0]}.patch`);
      expect(Math.max(0, ...diffs.map(({ pixels }) => pixels)), `${title} has a telling shot`).toBeGreaterThan(100);
    }
  });

  test('a plain journey passes on every defective revision', LONG, async () => {
    const output = createProject({}).path('output');
    const config = 'tests/demo/playwright.config.ts';
    const { exitCode, all } = await root.playwright(['--config', config, '--output', output]);
    expect(exitCode, all).toBe(0);
    expect(all).toContain(`${DEFECTS.length} passed`);
  });
});
