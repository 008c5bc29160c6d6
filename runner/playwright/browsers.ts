import { existsSync } from 'node:fs';
import type { PlaywrightWorkerOptions } from '@playwright/test';
import type { TestCase } from '@playwright/test/reporter';
import { browserPath } from '../../fixtures/playwright/common.js';
import { installCommand } from '../../fixtures/playwright/copies.js';
import { usesOf } from '../../fixtures/playwright/declared.js';
import { browserOf } from '../../fixtures/project.js';

/** Playwright's template has projects for Firefox and WebKit, and many a machine has neither. */
export function missingBrowser(test: TestCase): string | undefined {
  const use = Object.assign({}, ...usesOf(test)) as Partial<PlaywrightWorkerOptions>;
  const name = browserOf(use);
  const remote = use.connectOptions ?? process.env.PW_TEST_CONNECT_WS_ENDPOINT;
  const chosen = use.channel ?? use.launchOptions?.channel ?? use.launchOptions?.executablePath;
  if ((name !== 'firefox' && name !== 'webkit') || remote || chosen || existsSync(browserPath(name))) return undefined;
  return `${name} is not installed. Run: ${installCommand(name)}`;
}
