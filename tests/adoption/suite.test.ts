import { beforeAll, expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { REPRODUCTION, server } from './app.js';

// A suite that was there before holdframe, in a monorepo whose path has spaces.
const project = createProject(
  {
    '.gitignore': 'node_modules\n.auth\n*.log\nartifacts\ntest-results\n',
    'apps/my chat/server.js': `import 'installed';\n${server({ buggy: true })}`,
    'apps/my chat/playwright.config.ts': `
      import { defineConfig, devices } from '@playwright/test';
      export default defineConfig({
        testDir: 'e2e',
        workers: 1,
        retries: 2,
        globalSetup: './e2e/global.ts',
        reporter: [['./e2e/reporter.ts']],
        use: { app: { command: 'node server.js' }, theme: 'dark', trace: 'retain-on-failure' },
        projects: [
          { name: 'login', testMatch: 'login.ts' },
          { name: 'mine', dependencies: ['login'], use: { ...devices['Desktop Chrome'], storageState: '.auth/ada.json' } },
        ],
      });`,
    'apps/my chat/e2e/global.ts': `
      import { appendFileSync } from 'node:fs';
      export default () => appendFileSync('global.log', 'set up\\n');`,
    'apps/my chat/e2e/reporter.ts': `
      import { appendFileSync } from 'node:fs';
      export default class { onTestEnd(test) { appendFileSync('reporter.log', test.title + '\\n'); } }`,
    'apps/my chat/e2e/fixtures.ts': `
      import { test as base, mergeTests } from '@playwright/test';
      import { test as holdframe } from 'holdframe';
      const mine = base.extend({
        theme: ['light', { option: true }],
        heading: async ({ page }, use) => use(page.locator('h1')),
      });
      export const test = mergeTests(mine, holdframe);
      export const reversed = mergeTests(holdframe, mine);
      export { expect } from 'holdframe';`,
    'apps/my chat/e2e/login.ts': `
      import { test } from './fixtures';
      test('sign in', async ({ page, theme }) => {
        await page.goto('/login');
        await page.evaluate((value) => (localStorage.theme = value), theme);
        await page.context().storageState({ path: '.auth/ada.json' });
      });`,
    'apps/my chat/e2e/plain.spec.ts': `
      import { expect, test } from '@playwright/test';
      test('knows nothing of holdframe', () => expect(1).toBe(1));`,
    'apps/my chat/e2e/no-before.spec.ts': `
      import { expect, reversed as test } from './fixtures';
      test('has no before', async ({ page, heading, request, browser }) => {
        await page.goto('/');
        await expect(heading).toHaveText('user=ada');
        expect(await (await request.get('/')).text()).toContain('user=ada');
        const other = await browser.newPage({ storageState: '.auth/ada.json' });
        await other.goto('/');
        await expect(other.locator('h2')).toHaveText('dark');
      });`,
    'apps/my chat/e2e/race.spec.ts': `
      import { expect, test } from './fixtures';
      test.use({ revisions: { before: 'main' } });
      test('keeps the last word', async ({ page, gateway, evidence, heading }) => {
        ${REPRODUCTION}
        if (/"side"/.test(Object.values(process.env).join())) throw new Error('The side is known.');
        if ((await heading.textContent()) !== 'user=ada') throw new Error('The cookie is lost.');
        if ((await page.locator('h2').textContent()) !== 'dark') throw new Error('localStorage is lost.');
      });`,
  },
  { git: true, name: 'my repo' },
);
const cwd = 'apps/my chat';
const gitState = () => [project.git('status', '--porcelain'), project.git('worktree', 'list'), project.git('show-ref')];

let earlier: string[];
let proof;
beforeAll(async () => {
  project.write({
    'node_modules/installed/index.js': '',
    [`${cwd}/server.js`]: `import 'installed';\n${server({ buggy: false })}`,
  });
  earlier = gitState();
  proof = await project.holdframe(['prove', '--repeat', '1'], { cwd });
});

test('the signed-in spec is proven, and the others are skipped', () => {
  expect(proof.exitCode, proof.all).toBe(0);
  const { scenarios } = project.results(`${cwd}/artifacts/latest`);
  expect(Object.fromEntries(scenarios.map(({ title, verdict }) => [title, verdict]))).toEqual({
    'keeps the last word': 'proven',
    'has no before': 'skipped',
    'knows nothing of holdframe': 'skipped',
  });
  const { before, after } = scenarios.find(({ title }) => title === 'has no before')!;
  expect([before, after].map(({ runs }) => runs[0]!.reason)).toEqual(['no before revision', 'no before revision']);
});

test('globalSetup, the sign-in and the reporter ran once for each side', () => {
  expect(project.read(`${cwd}/global.log`)).toBe('set up\nset up\n');
  expect(project.read(`${cwd}/reporter.log`).match(/sign in|keeps the last word/g)).toHaveLength(4);
});

test('git is as it was', () => {
  expect(gitState()).toEqual(earlier);
});

test('the whole suite passes under plain Playwright', async () => {
  const run = await project.playwright(['--reporter=list', '--retries=0'], { cwd });
  expect(run.all).toContain('4 passed');
});

test.for([
  { args: ['--before', 'main', '--after', 'HEAD'], error: 'resolve to the same thing' },
  { args: ['--before', 'mian'], error: "Unknown git ref 'mian'. Did you mean 'main'?" },
])('$args is a wrong call', async ({ args, error }) => {
  const run = await project.holdframe(['prove', 'race', '--repeat', '1', ...args], { cwd });
  expect([run.exitCode, run.all]).toEqual([2, expect.stringContaining(error)]);
});
