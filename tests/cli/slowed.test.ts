import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { tiny } from './tiny.js';

test('a recorded run that misses its scheduled point is made again', async () => {
  const steps = [{ action: 'delay', kind: 'response', at: { url: '/probe' }, until: { quietMs: 50 } }];
  // Before's first run stands for a page that was slowed.
  const body = `test('probes', async ({ page, evidence }) => {
    const { appendFileSync, statSync } = await import('node:fs');
    const old = await isOld(page);
    appendFileSync('runs', '.');
    if (statSync('runs').size === 1) return;
    await page.evaluate(() => fetch('/probe'));
    await evidence.check('it is new', () => !old);
  });`;
  const project = createProject(
    tiny(body, { 'a.schedule.json': JSON.stringify({ schema: 1, test: 'probes', steps }) }),
  );
  const { exitCode, all } = await project.holdframe(['prove', '--schedule=a.schedule.json', '--repeat=3']);

  expect(exitCode, all).toBe(0);
  const [{ verdict, before, after, notes }] = project.results().scenarios;
  expect(verdict).toBe('proven');
  expect([before, after].map(({ runs }) => runs.map(({ recording }) => Boolean(recording)))).toEqual([
    [false, false, false],
    [true, false, false],
  ]);
  expect(notes).toContainEqual(expect.stringMatching(/^before: A run that never reached/));
  expect(all).toContain('proof.png');
});

test('a run that misses a step after an earlier fault has happened is not replaced', async () => {
  const steps = ['/first', '/second'].map((url) => ({
    action: 'delay',
    kind: 'response',
    at: { url },
    until: { quietMs: 50 },
  }));
  const body = `test('probes', async ({ page, evidence }) => {
    const { appendFileSync, statSync } = await import('node:fs');
    const old = await isOld(page);
    appendFileSync('runs', '.');
    await page.evaluate(() => fetch('/first'));
    if (statSync('runs').size === 4) return;
    await page.evaluate(() => fetch('/second'));
    await evidence.check('it is new', () => !old);
  });`;
  const project = createProject(
    tiny(body, { 'a.schedule.json': JSON.stringify({ schema: 1, test: 'probes', steps }) }),
  );
  const { all } = await project.holdframe(['prove', '--schedule=a.schedule.json', '--repeat=2', '--no-recording']);

  const [{ verdict, after }] = project.results().scenarios;
  expect([verdict, ...after.runs.map(({ outcome }) => outcome)], all).toEqual(['broken', 'broken', 'passed']);
});
