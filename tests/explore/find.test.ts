import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { Findings } from '../../runner/search/findings.js';
import { everythingIn, verdicts } from '../cli/tiny.js';
import { createProject } from '../support/project.js';
import { HANDOFF } from './apps.js';

const SENTENCE = "delaying `done` on GET /runs/*/stream fails 'rows never vanish'";
const SCHEDULE = 'artifacts/explore/send-a-message.schedule.json';

describe('a race in a journey, found before Ctrl-C', () => {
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
      stopped: 'interrupted',
      findings: [
        { title: SENTENCE, check: 'rows never vanish', firstRun: 1, schedule: 'send-a-message.schedule.json' },
      ],
    });
    expect(run.all).toMatch(/Not tried: \d+ points/);
    expect(JSON.parse(project.read(SCHEDULE))).toEqual({
      schema: 1,
      test: 'send a message',
      file: 'journey.spec.js',
      check: 'rows never vanish',
      paced: true,
      steps: [
        {
          action: 'delay',
          kind: 'frame',
          afterAction: 2,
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

  test('is proven by its barrier code, and by its regression spec as it is', async () => {
    const code = found.findings[0]!.code.replace(
      /\/\/ The test, up to.*/,
      `await page.goto('/'); const rows = await tab.watch('li'); await page.getByRole('button').click();`,
    );
    project.write({
      'kept/race.spec.js': project.read(`artifacts/explore/${found.findings[0]!.spec}`),
      'kept/barriers.spec.js': `import { test, expect } from 'holdframe';
      test('by hand', async ({ page, gateway, tab, evidence }) => {
        ${code}
        await evidence.check('rows never vanish', () => expect(rows).toAlways(({ count }) => count > 0));
      });`,
    });
    const proof = await project.holdframe(['prove', 'kept', '--repeat', '1', '--no-recording']);

    expect(verdicts(project.results()), proof.all).toEqual({ 'by hand': 'proven', 'send a message': 'proven' });
  });
});

describe('the fixed app', () => {
  const project = createProject({
    ...HANDOFF,
    'artifacts/workers.log': '',
    'journey.spec.js': `${HANDOFF['journey.spec.js'] as string}
      import { appendFileSync } from 'node:fs';
      test.afterEach(() => appendFileSync('artifacts/workers.log', process.pid + '\\n'));`,
  });
  const found = (out: string): Findings => JSON.parse(project.read(`${out}/findings.json`));

  test('is swept in two calls that share one worker each, and an empty shard adds nothing', async () => {
    const shard = (n: number, ...more: string[]) =>
      project.holdframe(['explore', `--shard=${n}/2`, `--out=artifacts/${n}`, '--faults=delay', '--depth=1', ...more]);
    expect((await shard(1, '--budget=2')).all).toContain(
      'Not tried: 4 points. Raise --budget, or go on with --resume.',
    );
    expect((await shard(1, '--resume')).all).toContain('Going on from the last search');
    const workers = project.read('artifacts/workers.log').trim().split('\n');
    expect(new Set(workers).size).toBe(2);

    expect((await shard(2)).exitCode).toBe(0);
    expect((await project.holdframe(['merge', 'artifacts/1'])).all).toContain('Missing shard 2/2');
    const merged = await project.holdframe(['merge', 'artifacts/1', 'artifacts/2']);
    expect(merged.exitCode, merged.all).toBe(0);
    expect(merged.all).toMatch(/Nothing found.*\nSearched 1 of 1 test.\nTried 6 of 6 points/);
    expect(found('artifacts/explore').tried.map(({ title, result }) => `${result}: ${title}`)).toContain(
      'passed: delaying `row` on GET /runs/*/stream',
    );
  });
});
