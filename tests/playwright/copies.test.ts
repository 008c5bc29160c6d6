// Which copy of Playwright runs. The other versions here are this one, relabelled: tests/ecosystem has real ones.
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { projectCommand } from '../../fixtures/package-manager.js';
import { otherDownload } from '../../fixtures/playwright/downloads.js';
import { observeLocatorCalls, unreported } from '../../fixtures/playwright/locator-calls.js';
import { whyUnfit } from '../../fixtures/playwright/probe.js';
import { createProject, ROOT, type Files } from '../support/project.js';

/** A project that has the package `playwright` alone. */
function projectOn(version: string, files: Files = {}) {
  const project = createProject(files);
  rmSync(project.path('node_modules/@playwright'), { recursive: true });
  cpSync(join(ROOT, 'node_modules/playwright'), project.path('node_modules/playwright'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules/playwright-core'), project.path('node_modules/playwright-core'));
  const manifest = 'node_modules/playwright/package.json';
  project.write({ [manifest]: JSON.stringify({ ...JSON.parse(project.read(manifest)), version }) });
  return project;
}

test('a later version will do until a private part has moved', () => {
  const project = projectOn('1.100.0');
  const copy = project.path('node_modules/playwright');
  expect(whyUnfit(copy)).toBeUndefined();
  const file = 'node_modules/playwright/lib/runner/index.js';
  project.write({ [file]: project.read(file).replaceAll('_scheduleJob', '_scheduleJobs') });
  expect(whyUnfit(copy)).toBe('Playwright 1.100.0 has moved a private part that holdframe uses (_scheduleJob)');
});

const old = projectOn('1.52.0', {
  'pnpm-lock.yaml': '',
  'playwright.config.js': `import { defineConfig } from 'playwright/test'; export default defineConfig({ workers: 1 });`,
  'script.spec.cjs': `require('playwright/test').test('CommonJS', () => {});`,
  'kept.spec.js': `
    import { test } from 'playwright/test';
    import { underSchedule } from 'holdframe';
    underSchedule(test, { schema: 1, test: 'kept', steps: [] })('kept', () => {});`,
  'own.spec.js': `
    import { test } from 'holdframe';
    test('needs nothing', () => {});
    test('needs the gateway', ({ gateway }) => {});`,
});

test("under an older version, only the tests that need holdframe are skipped, with holdframe's command", async () => {
  const { all } = await execa('node', ['node_modules/playwright/cli.js', 'test'], { cwd: old.dir, all: true });
  expect(all).toMatch(/2 skipped[^]*2 passed/);
  expect(all).toContain(
    'Skipped "kept". Playwright 1.52.0 is older than 1.62.0, so only holdframe can run this test: ' +
      'pnpm exec holdframe test kept.spec.js',
  );
  expect(all).toContain('Skipped "needs the gateway".');
});

test("`holdframe test` runs that project's specs on the private copy, and says so", async () => {
  old.write({
    'own-bug.spec.js': `import { test } from 'playwright/test'; test('fails', () => test.expect(1).toBe(2));`,
  });
  const { all, exitCode } = await old.holdframe([
    'test',
    'own-bug',
    'script',
    '--reporter',
    'dot',
    '-c',
    'playwright.config.js',
  ]);
  expect(all).toMatch(/Playwright 1\.52\.0 is older than 1\.62\.0, so holdframe runs the specs on its own 1\.\d+/);
  expect([all, exitCode]).toEqual([expect.stringMatching(/1 failed[^]*1 passed/), 1]);
});

test.for<[Files, string]>([
  [{}, 'npx'],
  [{ 'pnpm-lock.yaml': '' }, 'pnpm exec'],
  [{ 'pnpm-lock.yaml': '', 'web/package-lock.json': '' }, 'npx'],
  [{ 'package.json': '{ "packageManager": "yarn@4.0.0" }', 'package-lock.json': '' }, 'yarn'],
])('a hint in a folder below %o starts with %s', ([files, runner]) => {
  expect(projectCommand('holdframe', createProject(files).path('web'))).toBe(`${runner} holdframe`);
});

test("another version's download of Chromium is found: the newest that is complete", () => {
  const [full, shell] = [
    'chromium-999/chrome-linux/chrome',
    'chromium_headless_shell-1169/chrome-linux/headless_shell',
  ];
  const cache = createProject({
    [full]: '',
    [shell]: '',
    'chromium-999/INSTALLATION_COMPLETE': '',
    'chromium_headless_shell-1169/INSTALLATION_COMPLETE': '',
    'chromium-1200/chrome-linux64/chrome': '',
  });
  const own = cache.path('chromium-1300/chrome-linux64/chrome');
  expect([otherDownload(own, true), otherDownload(own, false)]).toEqual([cache.path(shell), cache.path(full)]);
});

test('a page without the private handles throws', () => {
  expect(() => observeLocatorCalls({} as never, () => {})).toThrow("Cannot reach Playwright's calls on locators");
  expect(() => unreported({} as never, async () => {})).toThrow("Cannot reach Playwright's unreported calls");
});
