import { beforeAll, describe, expect, test } from 'vitest';
import type { Scenario } from '../../runner/results.js';
import { createProject } from '../support/project.js';
import { byTitle, config, proven, spec, tiny, verdicts } from './tiny.js';

const SPECS = `
${proven('fixed')}
const checking = (holds) => async ({ page, evidence }, { repeatEachIndex }) => {
  const old = await isOld(page);
  await evidence.check('it holds', () => holds(old, repeatEachIndex));
};
test('fails on both', checking(() => false));
test('fails after', checking((old) => old));
test('passes on both', checking(() => true));
test('a guard', { tag: '@guard' }, checking(() => true));
test('fails once', checking((old, repeat) => !old || repeat > 0));
test('fails in two ways', async ({ page, evidence }, { repeatEachIndex }) => {
  const old = await isOld(page);
  await evidence.check('check ' + repeatEachIndex, () => !old);
});
test('breaks once', async ({ page, evidence }, { repeatEachIndex }) => {
  const old = await isOld(page);
  if (!old && repeatEachIndex > 0) throw new Error('no such button');
  await evidence.check('it is new', () => !old);
});
test('skips itself after', async ({ page, evidence }) => {
  const old = await isOld(page);
  test.skip(!old, 'not here');
  await evidence.check('it is new', () => !old);
});
test.skip('skipped', () => {});
`;

describe('one run with every verdict', () => {
  const project = createProject(tiny(SPECS));
  let run: { exitCode?: number; all: string };
  let scenarios: Record<string, Scenario>;
  beforeAll(async () => {
    project.write({ 'step.md': 'earlier step\n' });
    run = await project.holdframe(['prove', '--repeat', '2'], {
      env: { GITHUB_STEP_SUMMARY: project.path('step.md') },
    });
    expect(project.has('artifacts/latest/results.json'), run.all).toBe(true);
    scenarios = byTitle(project.results());
  });

  test('gives each spec the first verdict that fits, and exits 1', () => {
    expect(verdicts(project.results())).toEqual({
      fixed: 'proven',
      'fails on both': 'not-fixed',
      'fails after': 'regressed',
      'passes on both': 'not-reproduced',
      'a guard': 'guarded',
      'fails once': 'flaky',
      'fails in two ways': 'flaky',
      'breaks once': 'broken',
      'skips itself after': 'skipped',
      skipped: 'skipped',
    });
    expect(run.exitCode).toBe(1);
  });

  test('says why', () => {
    expect(scenarios['fails once']!.reason).toBe('before: 1 of 2 failed "it holds" first, 1 of 2 passed');
    expect(scenarios['breaks once']!.reason).toMatch(/^after: .*no such button/);
    expect(scenarios['skips itself after']!.reason).toBe('after: not here');
    expect(run.all).toMatch(/proven +small +2 failed +2 passed +fixed\n +before fails: it is new/);
  });

  test('keeps every run, with its shots, its timeline and a diff', () => {
    const { before, after, diffs, ...named } = scenarios.fixed!;
    expect(named).toMatchObject({ file: 'a.spec.js', project: 'small', viewport: { width: 320, height: 200 } });
    expect(before.runs.map((one) => one.outcome)).toEqual(['check-failed', 'check-failed']);
    expect(after.runs.map((one) => one.checks)).toMatchObject([[{ passed: true }], [{ passed: true }]]);
    expect(diffs).toMatchObject([{ name: 'the page' }]);
    expect(diffs[0]!.pixels).toBeGreaterThan(0);
    const paths = [...before.runs, ...after.runs].flatMap(({ shots, timeline }) => [shots[0]!.path, timeline!]);
    for (const path of [...paths, diffs[0]!.path, 'report.html', 'summary.md']) {
      expect(project.has(`artifacts/latest/${path}`), path).toBe(true);
    }
  });

  test('adds to GITHUB_STEP_SUMMARY', () => {
    expect(project.read('step.md')).toMatch(/^earlier step\n\n## holdframe: 1 broken, 1 regressed/);
  });
});

test('exits 0 when the rest is skipped on both sides, and runs set-up once a side without a verdict', async () => {
  const logged = (word: string) => `(await import('node:fs')).appendFileSync('log', '${word} ')`;
  const project = createProject(
    tiny(
      `test.use({ revisions: { before: { env: { STATE: 'old' } }, after: { env: { STATE: 'new' } } } });
      test.describe('in order', () => { ${proven('first')} ${proven('second')} });`,
      {
        'playwright.config.js': 'throw new Error("holdframe.config.js comes first");',
        'holdframe.config.js': config(
          '',
          `globalSetup: './global.js',
          projects: [{ name: 'login', testMatch: 'login.js' }, { name: 'main', dependencies: ['login'] }],`,
        ),
        'global.js': `export default async () => ${logged('global')};`,
        'login.js': spec(`test('sign in', async () => ${logged('login')});`),
        'b.spec.js': spec(proven('has no before')),
        'c.spec.js': `import { test } from '@playwright/test'; test('plain', () => {});`,
      },
    ),
  );
  const run = await project.holdframe(['prove', '--repeat', '1']);

  expect(run.exitCode, run.all).toBe(0);
  const results = project.results();
  expect(verdicts(results)).toEqual({
    first: 'proven',
    second: 'proven',
    'has no before': 'skipped',
    plain: 'skipped',
  });
  expect(byTitle(results)['has no before']!.reason).toBe('no before revision');
  expect(project.read('log')).toBe('global login global login ');
});

test('proves a git ref against the working tree, with a Python server', async () => {
  const server = (state: string) => `
import http.server, os
class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header('content-type', 'text/html')
        self.end_headers()
        self.wfile.write(b'<h1>${state}</h1>')
http.server.ThreadingHTTPServer(('127.0.0.1', int(os.environ['PORT'])), Page).serve_forever()
`;
  const files = { 'playwright.config.js': config(`app: { command: 'python3 server.py' }`), 'server.py': server('old') };
  const project = createProject({ ...files, 'a.spec.js': spec(proven('fixed')) }, { git: true });

  const same = await project.holdframe(['prove', '--before', 'main']);
  expect(same.exitCode, same.all).toBe(2);
  expect(same.all).toMatch(/same/);

  project.write({ 'server.py': server('new') });
  const run = await project.holdframe(['prove', '--before', 'main', '--repeat', '1']);
  expect(run.exitCode, run.all).toBe(0);
  expect(project.results()).toMatchObject({
    command: 'npx holdframe prove --before main --repeat 1',
    scenarios: [
      { verdict: 'proven', before: { revision: { label: 'main', commit: project.git('rev-parse', 'main') } } },
    ],
  });
  expect(project.git('status', '--short')).toBe(' M server.py');
});
