import { pathToFileURL } from 'node:url';
import type { TestInfo } from '@playwright/test';
import { expect, test } from 'vitest';
import { failureOf } from '../../fixtures/play/outcome.js';
import { Run } from '../../fixtures/run.js';

const FILE = '/shop (copy)/my specs/café.spec.ts';

test.for([
  `${FILE}:7:3`,
  `async ${FILE}:7:3`,
  `check (${FILE}:7:3)`,
  `${pathToFileURL(FILE).href}:7:3`,
  `async check (${pathToFileURL(FILE).href}:7:3)`,
])('a failure at %s has the location of its call', (frame) => {
  const message = 'expect(received).toBe(expected)';
  const stack = `${message}\n    at inner (/shop (copy)/node_modules/a/index.js:1:1)\n    at ${frame}`;
  const testInfo = { errors: [{ message, stack }], config: { configFile: '/shop (copy)/playwright.config.ts' } };

  expect(failureOf(new Run(), testInfo as TestInfo, false).failure?.location).toBe('my specs/café.spec.ts:7');
});
