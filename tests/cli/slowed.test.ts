import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { tiny } from './tiny.js';

test('a scheduled point that only the recorded run misses does not change the verdict', async () => {
  const steps = [{ action: 'delay', kind: 'response', at: { url: '/probe' }, until: { quietMs: 50 } }];
  // Before's first run stands for a page that the recording has slowed.
  const body = `test('probes', async ({ page, evidence }) => {
    const { existsSync, writeFileSync } = await import('node:fs');
    const old = await isOld(page);
    if (!existsSync('ran')) return writeFileSync('ran', '');
    await page.evaluate(() => fetch('/probe'));
    await evidence.check('it is new', () => !old);
  });`;
  const project = createProject(
    tiny(body, { 'a.schedule.json': JSON.stringify({ schema: 1, test: 'probes', steps }) }),
  );
  const { exitCode, all } = await project.holdframe(['prove', '--schedule=a.schedule.json', '--repeat=2']);

  expect(exitCode, all).toBe(0);
  const [{ verdict, before, after, notes }] = project.results().scenarios;
  expect(verdict).toBe('proven');
  expect([before, after].map(({ runs }) => runs.map(({ recording }) => Boolean(recording)))).toEqual([
    [false, false],
    [true, false],
  ]);
  expect(notes).toContainEqual(expect.stringMatching(/^before: The recorded run never reached/));
  expect(all).toContain('proof.png');
});
