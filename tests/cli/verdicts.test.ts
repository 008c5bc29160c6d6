import { beforeAll, describe, expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { byTitle, config, proven, REVISIONS, spec, tiny, verdicts } from './tiny.js';

const WITH_LOGIN = `projects: [{ name: 'login', testMatch: 'login.js' },
  { name: 'main', dependencies: ['login'], use: { viewport: { width: 320, height: 200 } } }],`;
const logged = (word: string) => `(await import('node:fs')).appendFileSync('log', '${word} ')`;

describe('a call that proves one spec and guards another', () => {
  const project = createProject(
    tiny(
      `test.use({ ${REVISIONS} });
      ${proven('fixed')}
      test('a guard', { tag: '@guard' }, () => expect(1).toBe(1));
      test.skip('skipped', () => {});`,
      {
        'playwright.config.js': 'throw new Error("holdframe.config.js comes first");',
        'holdframe.config.js': config('', `globalSetup: './global.js', ${WITH_LOGIN}`),
        'global.js': `export default async () => ${logged('global')};`,
        'login.js': spec(`test('sign in', async () => ${logged('login')});`),
        'b.spec.js': spec(`test('has no before', () => {});`),
        'c.spec.js': `import { test } from '@playwright/test'; test('plain', () => {});`,
        'step.md': 'earlier step\n',
      },
    ),
  );
  let run: { exitCode?: number; all: string };
  beforeAll(async () => {
    const env = { GITHUB_STEP_SUMMARY: project.path('step.md') };
    run = await project.holdframe(['prove', '--repeat', '2', '--project', 'main'], { env });
    expect(run.exitCode, run.all).toBe(0);
  });

  test('exits 0 with the rest skipped on both sides, and runs set-up once a side without a verdict', () => {
    const skipped = { skipped: 'skipped', 'has no before': 'skipped', plain: 'skipped' };
    expect(verdicts(project.results())).toEqual({ fixed: 'proven', 'a guard': 'guarded', ...skipped });
    expect(byTitle(project.results())['has no before']!.reason).toBe('no before revision');
    expect(project.read('log')).toBe('global login global login ');
  });

  test('says what failed, and that no race was staged', () => {
    expect(run.all).toMatch(/proven +main +2 failed +2 passed +fixed\n +before fails: it is new\n +note: No race was/);
    for (const file of ['summary.md', 'report.html']) {
      expect(project.read(`artifacts/latest/${file}`)).toContain('No race was staged');
    }
  });

  test('keeps every run, with its shots, its timeline and a diff', () => {
    const { before, after, diffs, ...named } = byTitle(project.results()).fixed!;
    expect(named).toMatchObject({ file: 'a.spec.js', project: 'main', viewport: { width: 320, height: 200 } });
    expect(before.runs.map((one) => one.outcome)).toEqual(['check-failed', 'check-failed']);
    expect(after.runs.map((one) => one.checks)).toMatchObject([[{ passed: true }], [{ passed: true }]]);
    expect(diffs).toMatchObject([{ name: 'the page' }]);
    expect(diffs[0]!.pixels).toBeGreaterThan(0);
    const paths = [...before.runs, ...after.runs].flatMap(({ shots, timeline }) => [shots[0]!.path, timeline!]);
    for (const path of [...paths, diffs[0]!.path]) expect(project.has(`artifacts/latest/${path}`), path).toBe(true);
  });

  test('adds to GITHUB_STEP_SUMMARY', () => {
    expect(project.read('step.md')).toMatch(/^earlier step\n\n## holdframe: .*1 proven/);
  });
});

test('a failed dependency project proves nothing', async () => {
  const project = createProject(
    tiny(proven('fixed'), {
      'playwright.config.js': config(REVISIONS, WITH_LOGIN),
      'login.js': spec(`test('sign in', () => { throw new Error('wrong password'); });`),
    }),
  );
  const run = await project.holdframe(['prove', '--repeat', '1', '--project', 'main']);

  expect(run.exitCode, run.all).toBe(1);
  expect(project.results()).toMatchObject({
    errors: [expect.stringMatching(/^before: .*wrong password/), expect.stringMatching(/^after: /)],
    scenarios: [{ verdict: 'broken' }],
  });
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
