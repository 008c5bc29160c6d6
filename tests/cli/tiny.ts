import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Results, Scenario } from '../../runner/results.js';
import type { Files } from '../support/project.js';

/** A page that says `old` or `new`, as $STATE does. */
export const SERVER = `
import { createServer } from 'node:http';
createServer((request, response) => {
  if (request.url === '/die') process.exit(3);
  response.setHeader('content-type', 'text/html');
  response.end('<meta name="viewport" content="width=device-width"><h1>' + process.env.STATE + '</h1><p>a</p><p>b</p>');
}).listen(process.env.PORT);
`;

export const REVISIONS = `revisions: { before: { env: { STATE: 'old' } }, after: { env: { STATE: 'new' } } },`;

/** One small project, so that each spec runs once a side. */
export function config(use = REVISIONS, top = '') {
  return `
import { defineConfig } from 'holdframe';
export default defineConfig({
  workers: 1,
  projects: [{ name: 'small', use: { viewport: { width: 320, height: 200 } } }],
  use: { app: { command: 'node server.js' }, ${use} },
  ${top}
});
`;
}

/** In `body`, `isOld(page)` opens the page and tells which app it is. */
export function spec(body: string) {
  return `
import { test, expect } from 'holdframe';
const isOld = async (page) => {
  await page.goto('/');
  return (await page.locator('h1').innerText()) === 'old';
};
${body}
`;
}

export function proven(title: string) {
  return `test(${JSON.stringify(title)}, async ({ page, evidence }) => {
  const old = await isOld(page);
  await evidence.shot('the page');
  await evidence.check('it is new', () => !old);
});`;
}

export function tiny(body: string, more: Files = {}): Files {
  return { 'server.js': SERVER, 'playwright.config.js': config(), 'a.spec.js': spec(body), ...more };
}

export function byTitle({ scenarios }: Results): Record<string, Scenario> {
  return Object.fromEntries(scenarios.map((scenario) => [scenario.title, scenario]));
}

export function verdicts({ scenarios }: Results) {
  return Object.fromEntries(scenarios.map(({ title, verdict }) => [title, verdict]));
}

/** The name and the content of every file in a folder. */
export function everythingIn(dir: string) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => {
    const path = join(parentPath, name);
    return `${path.slice(dir.length)}\n${readFileSync(path, 'utf8')}`;
  });
}
