import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test as base } from '@playwright/test';
import { PNG } from 'pngjs';
import { writeReport } from '../../../dist/runner/report/index.js';
import { evidenceIn } from '../../support/results.js';

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

export const test = base.extend<{ made: ReturnType<typeof evidenceIn>; open: (results: object) => Promise<string> }>({
  made: ({}, use, testInfo) => use(evidenceIn(testInfo.outputPath('out'))),
  // Every report is opened offline and away from its folder, and must ask for nothing and log nothing.
  open: async ({ page, context, made }, use, testInfo) => {
    const file = testInfo.outputPath('alone.html');
    const url = pathToFileURL(file).href;
    const noise: string[] = [];
    page.on('request', (request) => request.url() !== url && noise.push(request.url()));
    page.on('console', (message) => noise.push(message.text()));
    page.on('pageerror', (error) => noise.push(error.message));
    await context.setOffline(true);
    await use(async (results) => {
      await writeReport(made.dir, { schema: 1, scenarios: [], ...results });
      copyFileSync(join(made.dir, 'report.html'), file);
      await page.goto(url);
      return readFileSync(file, 'utf8');
    });
    expect(noise).toEqual([]);
  },
});

export const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
export const unfold = (page) =>
  page.locator('details').evaluateAll((all) => all.forEach((details) => (details.open = true)));

export async function colourAt(locator, share) {
  const { data, width, height } = PNG.sync.read(await locator.screenshot());
  const at = 4 * (Math.floor(height / 4) * width + Math.floor(width * share));
  return [...data.subarray(at, at + 3)];
}
