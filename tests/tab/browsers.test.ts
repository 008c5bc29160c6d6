import { expect, test } from 'vitest';
import { createProject, Project, ROOT } from '../support/project.js';
import { hasXvfb, XVFB } from './display.js';

// Each of these has its own ways to wake a frozen tab. The plain run of tests/browser has the headless shell.
test.for([
  { variant: 'recorded', under: [] },
  { variant: 'full', under: [] },
  { variant: 'headed', under: XVFB },
])('freezing and hiding hold in the $variant variant', async ({ variant, under }, { skip }) => {
  skip(variant === 'headed' && !hasXvfb, 'needs xvfb-run');
  // Not under the root's test-results, which a run of the root's specs empties.
  const output = createProject({}).path('output');
  const args = ['--config=tests/tab/playwright.config.ts', `--project=${variant}`, `--output=${output}`];
  const { exitCode, all } = await new Project(ROOT).playwright(args, { under });
  expect(exitCode, all).toBe(0);
});
