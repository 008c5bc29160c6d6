import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { Findings } from '../../runner/search/findings.js';
import { everythingIn } from '../cli/tiny.js';
import { createProject } from '../support/project.js';
import { HANDOFF, SECOND_FAULT } from './apps.js';

const SENTENCE = "delaying `done` on GET /runs/*/stream fails 'rows never vanish'";
const SCHEDULE = 'artifacts/explore/send-a-message.schedule.json';

describe('a race, found before Ctrl-C', () => {
  const project = createProject(HANDOFF);
  let run: { exitCode?: number; all: string };
  let found: Findings;
  beforeAll(async () => {
    const running = project.holdframe([
      'explore',
      '--revision',
      './old',
      '--faults',
      'delay,split',
      '--quiet-ms',
      '600',
    ]);
    let output = '';
    running.stdout.on('data', (chunk) => (output += chunk));
    await vi.waitUntil(() => output.includes('Found:') || running.exitCode !== null, 280_000);
    running.kill('SIGINT');
    run = await running;
    expect(run.exitCode, run.all).toBe(130);
    found = JSON.parse(project.read('artifacts/explore/findings.json'));
  });

  test('is kept, with what was not tried', () => {
    expect(found).toMatchObject({
      schema: 1,
      runs: 4,
      stopped: 'interrupted',
      points: { total: 9, tried: 4, unreached: 0 },
      findings: [
        { title: SENTENCE, check: 'rows never vanish', firstRun: 1, schedule: 'send-a-message.schedule.json' },
      ],
    });
    expect(run.all).toContain('Not tried: 5 points.');
    expect(JSON.parse(project.read(SCHEDULE))).toEqual({
      schema: 1,
      test: 'send a message',
      file: 'journey.spec.js',
      check: 'rows never vanish',
      steps: [
        {
          action: 'delay',
          kind: 'frame',
          at: { method: 'GET', url: '/runs/*/stream', event: 'done', nth: 1 },
          until: { quietMs: 600, maxMs: 3100 },
        },
      ],
    });
  });

  test('is reported with its first bad frame and what overtook it, and with no secret or path', () => {
    const report = project.read('artifacts/explore/report.html');
    expect(report).toContain('alt="The screen at the first bad frame"');
    expect(report).toMatch(/was overtaken by.*GET \/status/);
    for (const text of everythingIn(project.path('artifacts/explore'))) {
      expect(text).not.toContain('planted');
      expect(text).not.toContain(project.dir);
    }
  });

  test('is proven by its schedule, which picks its journey from among others', async () => {
    project.write({ 'other.spec.js': `import { test } from 'holdframe'; test('another', () => {});` });
    const proof = await project.holdframe(['prove', '--schedule', SCHEDULE, '--repeat', '1']);

    expect(proof.exitCode, proof.all).toBe(0);
    expect(project.results().scenarios).toMatchObject([{ title: 'send a message', verdict: 'proven' }]);
  });

  test('is proven by its barrier code', async () => {
    const code = found.findings[0]!.code.replace(
      /\/\/ The journey.*/,
      `await page.goto('/'); const rows = await tab.watch('li'); await page.getByRole('button').click();`,
    );
    project.write({
      'barriers.spec.js': `import { test, expect } from 'holdframe';
      test('by hand', async ({ page, gateway, tab, evidence }) => {
        ${code}
        await evidence.check('rows never vanish', () => expect(rows).toAlways(({ count }) => count > 0));
      });`,
    });
    const proof = await project.holdframe(['prove', 'barriers', '--repeat', '1']);

    expect(proof.exitCode, proof.all).toBe(0);
  });
});

test('a sweep of the fixed app finds nothing, and says what it tried', async () => {
  const project = createProject(HANDOFF);
  const run = await project.holdframe(['explore', '--workers', '2']);

  expect(run.exitCode, run.all).toBe(0);
  expect(run.all).toContain('Nothing found in 6 scheduled runs.\nTried 6 of 6 points');
  expect(run.all).toContain('Not tried: --faults cut,lose,restart,freeze,split.');
  const { tried }: Findings = JSON.parse(project.read('artifacts/explore/findings.json'));
  expect(tried.map(({ title, result }) => `${result}: ${title}`)).toEqual([
    'passed: delaying `done` on GET /runs/*/stream',
    'passed: delaying `row` on GET /runs/*/stream',
    'passed: delaying the response to GET /runs/*/stream',
    'passed: delaying the response to GET /status',
    'passed: delaying the request GET /runs/*/stream',
    'passed: delaying the request GET /status',
  ]);
});

test('depth 2 finds a fault in the recovery from another, and shrinking keeps both steps', async () => {
  const project = createProject(SECOND_FAULT);
  const run = await project.holdframe(['explore', '--revision', './old', '--faults', 'lose', '--depth', '2']);

  expect(run.exitCode, run.all).toBe(1);
  const { findings, runs, allRuns }: Findings = JSON.parse(project.read('artifacts/explore/findings.json'));
  expect(findings).toMatchObject([{ check: 'it says so', firstRun: 2 }]);
  const schedule = `artifacts/explore/${findings[0]!.schedule}`;
  expect(JSON.parse(project.read(schedule)).steps).toMatchObject([
    { action: 'lose', at: { method: 'POST', url: '/save' } },
    { action: 'lose', at: { method: 'GET', url: '/saved' } },
  ]);
  // Three baselines, each step left out once, and five repeats beside a run with no fault.
  expect(allRuns - runs).toBe(3 + 2 + 6);

  const proof = await project.holdframe(['prove', '--schedule', schedule, '--repeat', '1']);
  expect(proof.exitCode, proof.all).toBe(0);
});
