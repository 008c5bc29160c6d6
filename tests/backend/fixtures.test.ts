import { beforeAll, expect, test } from 'vitest';
import { claimPort } from '../../server/system/ports.js';
import { createProject } from '../support/project.js';
import { SERVER } from './machine.js';

const { port, release } = await claimPort();
release();

const inFile = (use: string, body: string) => `
  import { expect, test } from 'holdframe';
  test.use(${use});
  test('case', async ({ request, backend, baseURL }) => { ${body} });`;

const fixedPort = inFile(
  `{ appOverrides: { gatewayPort: ${port} } }`,
  `expect(new URL(baseURL).port).toBe('${port}');`,
);

// One run of Playwright, with its own defineConfig and two workers, on specs that are meant to end in many ways.
const project = createProject({
  'playwright.config.ts': `
    import { defineConfig } from '@playwright/test';
    export default defineConfig({
      workers: 2,
      timeout: 0,
      reporter: [['json', { outputFile: 'report.json' }]],
      use: { app: { setup: 'echo >> setups', command: ${JSON.stringify(SERVER)} } },
    });`,
  'a-port.spec.ts': fixedPort,
  'b-port.spec.ts': fixedPort,
  'crash.spec.ts': inFile('{}', `await request.get('/crash').catch(() => {}); await new Promise(() => {});`),
  'last-moment.spec.ts': inFile('{}', `await request.get('/crash').catch(() => {});`),
  'fails.spec.ts': inFile('{}', `await backend.restart({ signal: 'SIGTERM' }); expect(1).toBe(2);`),
  'base-url.spec.ts': inFile(`{ baseURL: 'http://localhost:3000' }`, ''),
  'typo.spec.ts': inFile(`{ appOverrides: { redy: '/' } }`, ''),
  'setup.spec.ts': inFile(`{ appOverrides: { setup: 'echo no compiler; exit 4' } }`, ''),
  'no-app.spec.ts': inFile('{ app: [async ({}, use) => use(undefined), { scope: "test" }] }', ''),
  'hooks.spec.ts': `
    import { expect, test } from 'holdframe';
    test.beforeAll(async ({ browser }) => expect(browser.isConnected()).toBe(true));
    test.beforeEach(({ request }) => request.post('/notes'));
    test('case', async ({ page }) => expect(await (await page.goto('/notes')).json()).toBe('x'));`,
});

let results: Record<string, any>;
beforeAll(async () => {
  const run = await project.playwright();
  expect(project.has('report.json'), run.all).toBe(true);
  const { suites } = JSON.parse(project.read('report.json'));
  results = Object.fromEntries(suites.map(({ file, specs }) => [file.split('.')[0], specs[0].tests[0].results[0]]));
});

test.for(['a-port', 'b-port', 'hooks'])('%s passes', (name) => {
  expect([results[name].status, results[name].errors]).toEqual(['passed', []]);
});

test('set-up runs once, however many workers there are', () => {
  expect(project.read('setups')).toBe('\n');
});

test.for([
  ['crash', /died unasked: it exited with code 3[^]*out of cheese/],
  ['last-moment', /died unasked: it exited with code 3[^]*out of cheese/],
  ['base-url', /baseURL is http:\/\/localhost:3000.*Remove baseURL/],
  ['typo', /Unknown key `redy` in appOverrides. Did you mean `ready`/],
  ['setup', /app.setup .* exited with code 4[^]*no compiler/],
  ['no-app', /needs an app. Give the config a `webServer`/],
] as const)('%s fails with its cause', ([name, error]) => {
  expect(results[name].status).toBe('failed');
  expect(results[name].errors[0].message).toMatch(error);
});

test("a failed test has the backend's log, and its restart as a step", () => {
  const logOf = (name: string) => results[name].attachments.find((attachment) => attachment.name === 'backend.log');
  expect(Buffer.from(logOf('fails').body, 'base64').toString()).toContain('got SIGTERM');
  expect(logOf('hooks')).toBeUndefined();
  expect(results.fails.steps.map(({ title }) => title)).toEqual(['backend.restart({"signal":"SIGTERM"})']);
});
