import { expect, test } from 'vitest';
import { ReportFiles } from '../../runner/report/files.js';
import { sceneOf } from '../../runner/report/proof/scene.js';
import { createProject } from '../support/project.js';

const rows = (y: number, height: number) => ({ x: 100, y, width: 200, height });
const run = (passed: boolean, box: object): any => ({
  checks: [{ name: 'it holds', passed, seen: { atMs: 0, box } }],
  shots: [],
});

test.for([
  ['takes in the place of a missing row', rows(100, 100), rows(100, 300), 0.3],
  ['keeps an extra row', rows(100, 300), rows(100, 100), 0.3],
  ['stays on an element that is elsewhere on after', rows(100, 100), rows(500, 300), 0.1],
] as const)("before's outline %s", async ([, before, after, height]) => {
  const pair = { before: run(false, before), after: run(true, after), viewport: { width: 1000, height: 1000 } };
  const { outlines } = await sceneOf(undefined as never, new ReportFiles(createProject({}).dir), pair);

  expect(outlines.before).toMatchObject({ y: 0.1, height: expect.closeTo(height) });
});
