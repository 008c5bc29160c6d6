// A suite that knows nothing of holdframe, on an app that keeps its data.
import { beforeAll, describe, expect, test } from 'vitest';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import type { Findings } from '../../runner/search/findings.js';
import { claimPort } from '../../server/system/ports.js';
import { everythingIn } from '../cli/tiny.js';
import { createProject } from '../support/project.js';

/** A note shows at once, and the list is polled. The buggy page lets a poll wipe a note that is still on its way. */
const server = (buggy: boolean, heading: string) => `
  let notes = ['Buy milk'];
  require('node:http').createServer(async (request, response) => {
    if (request.url === '/reset') notes = ['Buy milk'];
    if (request.method === 'POST') notes.push(await require('node:stream/consumers').text(request));
    if (request.url === '/notes') return response.end(JSON.stringify(notes));
    response.setHeader('content-type', 'text/html');
    response.end(\`<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
      <h1>${heading}</h1><ul></ul><input><button>Add</button><script>
      let notes = [], saving = 0, edits = 0;
      const show = () => (document.querySelector('ul').innerHTML = notes.map((note) => '<li>' + note).join(''));
      const poll = async () => {
        const before = edits;
        const fresh = await (await fetch('/notes')).json();
        if (edits === before && (${buggy} || !saving)) show((notes = fresh));
      };
      poll();
      let timer = setInterval(poll, 300);
      document.querySelector('button').onclick = async () => {
        const { value } = document.querySelector('input');
        clearInterval(timer);
        timer = setInterval(poll, 300);
        show(notes.push(value), saving++, edits++);
        await fetch('/notes', { method: 'POST', body: value });
        saving--, edits++;
      };
    </script>\`);
  }).listen(process.argv[2]);`;

describe('a poll that overtakes a write', async () => {
  const { port, release } = await claimPort();
  const project = createProject(
    {
      'package.json': '{}',
      '.gitignore': 'node_modules\nartifacts\ntest-results\n',
      'server.js': server(true, 'Notes'),
      'playwright.config.js': `module.exports = {
        testDir: 'e2e',
        use: { baseURL: 'http://localhost:${port}', viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: process.env.BROWSER } },
        webServer: { command: 'node server.js ${port}', port: ${port} },
      };`,
      'e2e/notes.spec.js': `
        const { test: base, expect } = require('@playwright/test');
        const test = base.extend({ app: async ({ page }, use) => (await page.goto('/'), use(page)) });
        test('is out of date', () => expect(1).toBe(2));
        test('adds a note', async ({ app }) => {
          await expect(app.locator('li')).toHaveCount(1);
          await app.locator('input').fill('Call the plumber');
          await app.getByRole('button').click();
          await expect(app.locator('li')).toHaveCount(2);
        });`,
    },
    { git: true },
  );
  const reset = `--reset=node -e "fetch('http://localhost:${port}/reset')"`;
  let search: Awaited<ReturnType<typeof project.holdframe>>;
  let found: Findings;
  beforeAll(async () => {
    search = await project.holdframe(['explore', '--first', reset]);
    expect(search.exitCode, search.all).toBe(1);
    found = JSON.parse(project.read('artifacts/explore/findings.json'));
    return release;
  });

  test('is found with no hint, beside a test that fails by itself', () => {
    expect(found.skipped).toMatchObject([{ title: 'is out of date' }]);
    expect(found.findings).toMatchObject([
      { oracle: 'flicker', times: 5, saw: expect.stringContaining('Call the plumber'), films: { length: 2 } },
    ]);
    expect(found.findings[0]!.fault).toBe('delaying the request POST /notes');
    expect(search.all).toMatch(/Picture +artifacts\/explore\/adds-a-note\/proof.png/);
    for (const text of everythingIn(project.path('artifacts/explore'))) expect(text).not.toContain(project.dir);
  });

  test('has a regression spec that fails under plain Playwright, as it is', async () => {
    project.write({ 'e2e/race.spec.js': project.read(`artifacts/explore/${found.findings[0]!.spec}`) });
    const run = await project.playwright(['race'], { env: { BROWSER: findChromium(true)?.executablePath } });

    expect(run.all).toMatch(/Running 1 test.*Call the plumber.*1 failed/s);
  });

  test('is proven at both widths by its schedule, whatever else the fix rewords', async () => {
    project.write({ 'server.js': server(false, 'Things to do') });
    const schedule = `--schedule=artifacts/explore/${found.findings[0]!.schedule}`;
    const proof = await project.holdframe(['prove', '--before=HEAD', '--repeat=1', '--no-recording', schedule, reset]);

    const verdicts = project.results().scenarios.map(({ verdict, viewport }) => `${verdict} at ${viewport?.width}`);
    expect(verdicts.sort(), proof.all).toEqual(['proven at 1440', 'proven at 390']);
  });

  test('and once the fix is committed, its regression spec is a guard in later proofs', async () => {
    project.commit('Fix it');
    project.write({ 'server.js': server(false, 'Notes for today') });
    const proof = await project.holdframe(['prove', 'race', '--before=HEAD', '--repeat=1', '--no-recording', reset]);

    expect(proof.exitCode, proof.all).toBe(0);
    expect(project.results().scenarios[0]).toMatchObject({ verdict: 'guarded' });
  });
});
