import { execa } from 'execa';
import { expect, test } from 'vitest';
import { OLDEST } from '../../fixtures/playwright/probe.js';
import { Project, ROOT } from '../support/project.js';
import { oldestPlaywright } from './oldest.js';

// `npm test` runs the same files on the newest.
test(`the private handles and parsed messages hold on Playwright ${OLDEST}`, async () => {
  const outer = await oldestPlaywright();
  const parts = ['package.json', 'tsconfig.json', 'vitest.config.ts', 'bin', 'dist', 'fixtures', 'runner', 'server'];
  const copy = new Project(outer.path('copy'));
  copy.write({ '.keep': '' });
  await execa('cp', ['-a', ...parts, 'tests', 'node_modules', copy.dir], { cwd: ROOT });
  for (const name of ['@playwright/test', 'playwright', 'playwright-core']) {
    await execa('rm', ['-r', copy.path(`node_modules/${name}`)]);
    await execa('mv', [outer.path(`node_modules/${name}`), copy.path(`node_modules/${name}`)]);
  }
  expect(JSON.parse(copy.read('node_modules/playwright/package.json')).version).toBe(OLDEST);

  const files = ['tests/playwright', 'tests/adoption/untouched.test.ts', '--exclude=**/copies.test.ts'];
  const run = await execa('npx', ['--no', 'vitest', 'run', ...files], { cwd: copy.dir, all: true, reject: false });
  expect(run.exitCode, run.all).toBe(0);
});
