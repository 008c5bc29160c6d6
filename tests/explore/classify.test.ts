import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import type { Findings } from '../../runner/search/findings.js';
import { config } from '../cli/tiny.js';
import { createProject } from '../support/project.js';
import { app } from './apps.js';

const read = (project: ReturnType<typeof createProject>): Findings =>
  JSON.parse(project.read('artifacts/explore/findings.json'));

test('a lost response can pass, throw, break an assumption, or never come', async () => {
  const project = createProject(
    app(
      '',
      `<p>loading</p><script>
      setTimeout(() => { throw new Error('always there, on port ' + location.port); });
      const lost = (path) => fetch(path, { headers: { authorization: 'plantedsecret' } }).then(() => false, () => true);
      (async () => {
        if (location.search) await lost('/baselines-only');
        await lost('/harmless');
        if ((await lost('/throws')) && old) setTimeout(() => { throw new TypeError('no row ' + Date.now() + ' for plantedsecret'); });
        document.querySelector('p').textContent = (await lost('/assumed')) ? 'sorry' : 'ready';
      })();
      </script>`,
      `import { appendFileSync, readFileSync } from 'node:fs';
      test('open', async ({ page }) => {
        appendFileSync('runs', '.');
        await page.goto(readFileSync('runs').length <= 3 ? '/?early' : '/');
        await expect(page.locator('p')).not.toHaveText('loading');
        expect(await page.locator('p').innerText()).toBe('ready');
      });`,
    ),
  );
  const run = await project.holdframe(['explore', '--revision', './old', '--faults', 'lose']);

  expect(run.exitCode, run.all).toBe(1);
  const found = read(project);
  expect(found.tried.map(({ title, result }) => `${result}: ${title.split(' ').at(-1)}`)).toEqual([
    'assumption: /assumed',
    'unreached: /baselines-only',
    'passed: /harmless',
    'failed: /throws',
    'unreached: /baselines-only',
  ]);
  expect(found).toMatchObject({
    points: { total: 4, tried: 3, unreached: 1 },
    findings: [{ title: 'losing the response to GET /throws causes an uncaught TypeError: no row * for [redacted]' }],
    assumptions: [{ reason: expect.stringContaining('sorry') }],
    unreached: [{ reason: expect.stringContaining('Scheduled point never reached') }],
  });

  const proof = await project.holdframe([
    'prove',
    '--schedule',
    'artifacts/explore/open.schedule.json',
    '--repeat',
    '1',
  ]);
  expect(proof.exitCode, proof.all).toBe(0);
});

test('a wait that runs out during a hold is discarded, and a check of a passing state is judged at once', async () => {
  const project = createProject(
    app(
      '',
      '<p>ready</p>',
      `test('hurry', async ({ page, evidence, _session }) => {
        await page.goto('/');
        const since = performance.now();
        await evidence.check('no time has passed', () => performance.now() - since < 400);
        const answered = page.evaluate(() => fetch('/slow').then(() => true));
        const held = new Promise((resolve) => _session.observe({ changed: () => _session.holding().length && resolve() }));
        // It stands for a short time-out, which a busy machine would run out of in the baselines too.
        if (!(await Promise.race([answered, held]))) throw new Error('Timeout 100ms exceeded.');
      });`,
    ),
  );
  const run = await project.holdframe(['explore', '--budget', '1']);

  expect(run.exitCode, run.all).toBe(0);
  expect(read(project)).toMatchObject({
    runs: 1,
    stopped: 'budget',
    tried: [{ result: 'discarded' }],
    journeys: [{ immediate: ['no time has passed'] }],
  });
});

test('a journey that fails by itself, or an unknown fault, is exit code 2', async () => {
  const journey = `test('shaky', ({ evidence }, { repeatEachIndex }) => evidence.check('luck', () => repeatEachIndex !== 1));`;
  const project = createProject(app('', '', journey));

  const run = await project.holdframe(['explore']);
  expect(run.all).toMatch(/"shaky" fails by itself, in 1 of 3 runs.*\nCheck "luck"/);
  expect(run.exitCode).toBe(2);

  const wrong = await project.holdframe(['explore', '--faults', 'delay,drop']);
  expect(wrong.all).toContain("'drop' is not a fault. Use delay,cut,lose,restart,freeze,split.");
  expect(wrong.exitCode).toBe(2);
  expect(project.has('artifacts')).toBe(false);
});

test('restarting an app that runs at a url is a wrong call', async () => {
  const server = createServer((_, response) => response.end('up')).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const project = createProject({
    ...app('', '', `test('ask', ({ request }) => request.get('/api').then(() => {}));`),
    'playwright.config.js': config(`app: { url: 'http://127.0.0.1:${(server.address() as AddressInfo).port}' }`),
  });
  const run = await project.holdframe(['explore', '--faults', 'restart']);

  expect(run.all).toContain("The `restart` fault cannot stop 'app', which runs at a `url`.");
  expect(run.exitCode).toBe(2);
});
