import { expect, test } from 'vitest';
import { createProject, Project, ROOT } from '../support/project.js';
import { XVFB } from './display.js';

// Each of these has its own ways to wake a frozen tab. The plain run of tests/browser has the headless shell.
test('freezing and hiding hold with tracing on, in full Chromium, and headed', async () => {
  // Not under the root's test-results, which a run of the root's specs empties.
  const output = createProject({}).path('output');
  const args = ['--config=tests/tab/playwright.config.ts', `--output=${output}`];
  const { exitCode, all } = await new Project(ROOT).playwright(args, { under: XVFB });
  expect(exitCode, all).toBe(0);
});
