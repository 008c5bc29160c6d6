import { readdirSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { expect, test, vi } from 'vitest';
import { merge } from '../../runner/merge/merge.js';
import { replaceOutput } from '../../runner/output/folder.js';
import { publish } from '../../runner/output/publish.js';
import { HoldframeError } from '../../server/model/errors.js';
import { createProject, Project, ROOT } from '../support/project.js';
import { evidenceIn } from '../support/results.js';
import { config, everythingIn, REVISIONS, tiny, verdicts } from './tiny.js';

const writing = (files: Record<string, string>) => async (dir: string) => new Project(dir).write(files);

test("--out refuses a folder or a file that is someone's", async () => {
  const project = createProject({ 'server.js': '', 'notes/results.json': 'mine' });

  for (const [out, cause] of [
    ['notes', "not an earlier run's output (results.json)"],
    ['.', "not an earlier run's output"],
    ['server.js', 'is a file'],
    ['server.js/below', 'is below a file'],
  ] as const) {
    await expect(replaceOutput(project.path(out), writing({ 'results.json': 'new' }))).rejects.toThrow(cause);
  }
  expect((await project.holdframe(['prove', '--out', 'notes'])).exitCode).toBe(2);
  expect(project.read('notes/results.json')).toBe('mine');
});

test('--out replaces the files of the earlier run and no others, and a failed call leaves them, marked', async () => {
  const project = createProject({});
  const out = project.path('proof');
  await replaceOutput(out, writing({ 'runs/first/timeline.json': '1' }));
  project.write({ 'proof/runs/mine.txt': 'mine' });

  await expect(replaceOutput(out, () => Promise.reject(new HoldframeError('No spec.')))).rejects.toThrow('STALE.txt');
  expect(project.read('proof/runs/first/timeline.json')).toBe('1');
  expect(project.has('proof/STALE.txt')).toBe(true);

  await replaceOutput(out, writing({ 'runs/second/timeline.json': '2' }));
  expect(readdirSync(project.path('proof/runs'))).toEqual(['mine.txt', 'second']);
  expect(project.has('proof/STALE.txt')).toBe(false);
});

test('an interrupted call leaves its runs under incomplete/, until a whole one replaces them', async () => {
  const project = createProject({});
  const out = project.path('proof');
  const scenarios = [evidenceIn(project.path('made')).scenario('finished')];
  const interrupted = () =>
    publish({ out }, AbortSignal.abort(new Error('Interrupted.')), async () => ({
      schema: 1,
      incomplete: true,
      scenarios,
    }));
  await replaceOutput(out, writing({ 'results.json': 'earlier' }));

  for (const call of [interrupted, interrupted]) await expect(call()).rejects.toThrow('Interrupted.');
  expect([project.read('proof/results.json'), project.has('proof/STALE.txt')]).toEqual(['earlier', true]);
  expect(verdicts(project.results('proof/incomplete'))).toEqual({ finished: 'proven' });
  expect(project.read('proof/incomplete/report.html')).toContain('interrupted');
  const merged = merge(
    [project.path('proof/incomplete')],
    { out: project.path('merged') },
    new AbortController().signal,
  );
  await expect(merged).rejects.toThrow('was interrupted');

  await replaceOutput(out, writing({ 'results.json': 'later' }));
  expect(readdirSync(out)).toEqual(['holdframe-files.txt', 'results.json']);
});

test('no secret and no path of this machine is in any output', async () => {
  const body = `
  test.use({ extraHTTPHeaders: { authorization: 'Bearer planted-in-a-header' } });
  test('signs in as planted-in-a-title', async ({ page, evidence }) => {
    await page.goto('/?token=planted-in-a-query');
    await evidence.shot('planted-in-a-title');
    await evidence.check('no planted-4711', () =>
      expect([page.url(), 'Bearer planted-in-a-header', import.meta.url, process.env.HOME].join(' ')).toBe('planted-4711'));
  });
  test('breaks', async ({ request, gateway }) => {
    gateway.fail('/private');
    await request.get('/private?token=planted-in-a-query');
  });
  test('never gets there', async ({ page, gateway }) => {
    gateway.holdResponse({ url: '/other', request: { headers: { authorization: 'Bearer planted-in-a-header' } } });
    await page.goto('/?token=planted-in-a-query');
  });
  test.describe(() => {
    test.use({ appOverrides: { command: 'echo planted-99 in $PWD and $HOLDFRAME_STATE_DIR; exit 1' } });
    test('does not start', ({ page }) => page.goto('/'));
  });`;
  const redact = `redact: ['planted-in-a-title', /planted-\\d+/],`;
  const project = createProject(tiny(body, { 'playwright.config.js': config(REVISIONS + redact) }));
  const args = ['prove', '--repeat', '1', '--config', project.path('playwright.config.js')];
  const run = await project.holdframe(args, { env: { GITHUB_STEP_SUMMARY: project.path('step.md') } });

  expect(Object.values(verdicts(project.results())), run.all).toEqual(['not-fixed', 'broken', 'broken', 'broken']);
  const outputs = [...everythingIn(project.path('artifacts/latest')), project.read('step.md'), run.all];
  expect(outputs.join()).toContain('[redacted]');
  for (const secret of ['planted-', project.dir, ROOT, `${tmpdir()}/`, `${homedir()}/`]) {
    const leaks = outputs.filter((text) => text.includes(secret));
    expect(leaks.map((text) => text.slice(Math.max(0, text.indexOf(secret) - 200)).slice(0, 400))).toEqual([]);
  }
});

/** The living processes that have `mark` in their environment. The browser rewrites its own, so its parent counts. */
function marked(mark: string, known: string[] = []) {
  const read = (pid: string, file: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8');
    } catch {
      return '';
    }
  };
  const living = readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && /^State:\s+[^Z]/m.test(read(pid, 'status')));
  const found = new Set<string>(living.filter((pid) => known.includes(pid) || read(pid, 'environ').includes(mark)));
  for (const parent of found) {
    for (const pid of living) if (read(pid, 'status').includes(`\nPPid:\t${parent}\n`)) found.add(pid);
  }
  return [...found];
}

test.runIf(process.platform === 'linux').for(['SIGINT', 'SIGKILL'] as const)('%s leaves no process', async (signal) => {
  const project = createProject(
    tiny(`test('waits', async ({ page }) => {
      test.setTimeout(0);
      await isOld(page);
      console.log('under way');
      await new Promise(() => {});
    });`),
  );
  const running = project.holdframe(['prove'], { env: { MARK: project.dir } });
  let output = '';
  running.stdout.on('data', (chunk) => (output += chunk));
  await vi.waitFor(() => expect(output).toContain('under way'), 120_000);
  const started = marked(project.dir);
  // The command line, Playwright, its worker, the browser and the app.
  expect(started.length).toBeGreaterThanOrEqual(5);

  running.kill(signal);
  const run = await running;
  if (signal === 'SIGINT') expect(run.exitCode, run.all).toBe(130);
  await vi.waitFor(() => expect(marked(project.dir, started)).toEqual([]), { timeout: 60_000, interval: 250 });
  expect(project.has('artifacts')).toBe(false);
});
