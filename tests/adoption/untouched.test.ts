// A project that has never heard of holdframe: `webServer`, `baseURL`, a sign-in, and specs of '@playwright/test'.
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { claimPort } from '../../server/system/ports.js';
import { createProject } from '../support/project.js';

const claims = [await claimPort(), await claimPort()];
const [WEB, API] = claims.map(({ port }) => `http://localhost:${port}`);
afterAll(() => claims.forEach(({ release }) => release()));

/** The page loads two names, one after the other. The buggy one shows whichever answer comes last. */
const web = (buggy: boolean) => `
  const sessions = new Set();
  let greeting = '';
  require('node:fs').appendFileSync(process.env.STARTS, '${buggy ? 'buggy' : 'fixed'} ');
  require('node:http').createServer((request, response) => {
    if (request.url === '/seed') greeting = 'Hello';
    if (request.url === '/login') {
      sessions.add('id=' + Math.random());
      response.setHeader('set-cookie', [...sessions].at(-1));
    }
    response.setHeader('content-type', 'text/html');
    response.end(\`<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
      <style>@media (max-width: 400px) { h1 { display: none } }</style>
      <h1>\${sessions.has(request.headers.cookie) ? greeting : 'Sign in'}</h1><button>Ada</button><button>Bob</button><p></p>
      <script>
        let latest;
        for (const button of document.querySelectorAll('button')) button.onclick = async () => {
          latest = button;
          const text = await (await fetch('${API}/about/' + button.textContent)).text();
          if (${buggy} || latest === button) document.querySelector('p').textContent = text;
        };
      </script>\`);
  }).listen(${claims[0]!.port});`;

const project = createProject(
  {
    'package.json': '{}',
    '.gitignore': 'node_modules\nartifacts\ntest-results\n.auth\n*.log\n',
    'web.js': web(true),
    'api/server.js': `require('node:http').createServer((request, response) => {
      response.setHeader('access-control-allow-origin', '${WEB}');
      response.end('About ' + request.url.split('/')[2]);
    }).listen(${claims[1]!.port});`,
    'playwright.config.ts': `
      import { defineConfig, devices } from '@playwright/test';
      const signedIn = { dependencies: ['login'] };
      export default defineConfig({
        testDir: 'e2e',
        globalSetup: './e2e/global.ts',
        expect: { timeout: 3000 },
        use: { baseURL: '${WEB}', launchOptions: { executablePath: process.env.BROWSER_PATH } },
        webServer: [
          { command: 'node server.js', cwd: 'api', port: ${claims[1]!.port}, name: 'api' },
          { command: 'node web.js', url: '${WEB}', env: { STARTS: __dirname + '/starts.log' }, reuseExistingServer: true },
        ],
        projects: [
          { name: 'login', testMatch: 'login.ts' },
          { name: 'webkit', ...signedIn, use: devices['Desktop Safari'] },
          { name: 'chromium', ...signedIn, use: { ...devices['Desktop Chrome'], storageState: '.auth/ada.json' } },
        ],
      });`,
    'e2e/global.ts': `
      import { chromium } from '@playwright/test';
      export default async ({ projects: [{ use }] }) => {
        const browser = await chromium.launch(use.launchOptions);
        await (await browser.newPage()).goto(use.baseURL + '/seed');
        await browser.close();
      };`,
    'e2e/login.ts': `
      import { test } from '@playwright/test';
      test('sign in', async ({ request }) => {
        await request.get('/login');
        await request.storageState({ path: '.auth/ada.json' });
      });`,
    'e2e/fixtures.ts': `
      import { test as base } from '@playwright/test';
      export const test = base.extend({
        app: async ({ page }, use) => {
          await page.route('**/mocked', (route) => route.fulfill({ body: 'mocked' }));
          await page.goto('/');
          await use(page);
        },
      });`,
    'e2e/people.spec.ts': `
      import { expect } from '@playwright/test';
      import { test } from './fixtures';
      test('shows a person', async ({ app }) => {
        expect(await app.locator('h1').filter({ visible: true }).allTextContents()).toEqual(['Hello']);
        expect(await app.evaluate(async () => [origin, await (await fetch('/mocked')).text()])).toEqual(['${WEB}', 'mocked']);
        await app.getByRole('button', { name: 'Ada' }).click();
        await expect(app.locator('p')).toHaveText('About Ada');
        await app.getByRole('button', { name: 'Bob' }).click();
        await expect(app.locator('p')).toHaveText('About Bob');
      });`,
    'e2e/barriers.spec.ts': `
      import { expect, test } from 'holdframe';
      test('holds the API for a context of its own', async ({ browser, gateway }) => {
        const page = await browser.newPage();
        const answer = gateway.holdResponse({ service: 'api', url: '/about/Ada' });
        await page.goto('/');
        await page.getByRole('button', { name: 'Ada' }).click();
        await answer.reached();
        await expect(page.locator('p')).toBeEmpty();
        await answer.release();
        await expect(page.locator('p')).toHaveText('About Ada');
        await page.close();
      });
      test('cannot restart', ({ backend }) => expect(backend.restart()).rejects.toThrow(/Playwright owns.*holdframe prove/));`,
  },
  { git: true },
);
const env = { PLAYWRIGHT_BROWSERS_PATH: project.path('no-browsers') };

describe('the search, and the proof of what it found', () => {
  let search: Awaited<ReturnType<typeof project.holdframe>>;
  let proof: typeof search;
  beforeAll(async () => {
    search = await project.holdframe(['explore', 'people', '--first'], { env });
    const schedule = readdirSync(project.path('artifacts/explore')).find((file) => file.endsWith('.schedule.json'));
    project.write({ 'web.js': web(false) });
    const flags = ['--before=HEAD', '--repeat=1', `--schedule=artifacts/explore/${schedule}`];
    proof = await project.holdframe(['prove', ...flags], { env });
  });

  test('explore finds the race', () => {
    expect(search.exitCode, search.all).toBe(1);
    expect(search.all).toContain('/about/Ada');
  });

  test('prove proves it, whatever happens at an added width or in a missing browser', () => {
    expect(proof.exitCode, proof.all).toBe(0);
    const scenarios = project.results().scenarios.toSorted((a, b) => a.project.localeCompare(b.project));
    expect(scenarios).toMatchObject([
      { project: 'chromium', verdict: 'proven', viewport: { width: 1280 }, warnings: [] },
      { project: 'chromium 1440px', verdict: 'proven', viewport: { width: 1440 }, addedWidth: true },
      { project: 'chromium 390px', verdict: 'skipped', viewport: { width: 390 }, addedWidth: true },
      { project: 'webkit', verdict: 'skipped', reason: expect.stringContaining('npx playwright install webkit') },
    ]);
  });

  test('the server started once for the search, and once for each side', () => {
    expect(project.read('starts.log')).toBe('buggy buggy fixed ');
  });
});

test("under plain Playwright, holdframe's `test` holds traffic, and says what it cannot do", async () => {
  const plain = { ...env, BROWSER_PATH: findChromium(true)?.executablePath };
  const run = await project.playwright(['barriers', '--project=chromium'], { env: plain });
  expect(run.all).toContain('3 passed');
});

test('a server that is already up is not taken for a side', async () => {
  const squatter = createServer().listen(claims[1]!.port);
  await once(squatter, 'listening');
  const run = await project.holdframe(['prove', 'barriers', '--before=HEAD'], { env }).finally(() => squatter.close());
  expect([run.exitCode, run.all]).toEqual([2, expect.stringContaining(String(claims[1]!.port))]);
  expect(run.all).not.toMatch(/^ +at /m);
});
