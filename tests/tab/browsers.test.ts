import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../support/project.js';
import { hasXvfb, XVFB } from './display.js';

// Each of these has its own ways to wake a frozen tab. The plain run of tests/browser has the headless shell.
test.for([
  { variant: 'recorded', under: [] },
  { variant: 'full', under: [] },
  { variant: 'headed', under: XVFB },
])('freezing and hiding hold in the $variant variant', async ({ variant, under }, { skip }) => {
  skip(variant === 'headed' && !hasXvfb, 'needs xvfb-run');
  const [file, ...args] = [...under, 'npx', 'playwright', 'test', '--config=tests/tab/playwright.config.ts'];
  const options = { cwd: ROOT, all: true, reject: false } as const;
  const { exitCode, all } = await execa(file!, [...args, `--project=${variant}`], options);
  expect(exitCode, all).toBe(0);
});
