// A project with no `webServer`, whose app is already running.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, expect, test } from 'vitest';
import { claimPort } from '../../server/system/ports.js';
import { createProject } from '../support/project.js';

const server = createServer((request, response) => {
  if (request.url === '/name') return void response.end('Ada');
  response.setHeader('content-type', 'text/html');
  response.end(
    `<p></p><script>fetch('/name').then(async (r) => (document.querySelector('p').textContent = await r.text()))</script>`,
  );
}).listen(0, '127.0.0.1');
await once(server, 'listening');
afterAll(() => void server.close());
const ORIGIN = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const project = createProject(
  {
    'playwright.config.js': `export default { use: { baseURL: process.env.BASE_URL } };`,
    'a.spec.js': `
      import { expect, test } from 'holdframe';
      test.describe(() => {
        test.use({ baseURL: '${ORIGIN}/people/' });
        test('holds at the address of a file', async ({ page, gateway, backend }) => {
          const name = gateway.holdResponse('/name');
          await page.goto('ada');
          await name.reached();
          await expect(page.locator('p')).toBeEmpty();
          await name.release();
          await expect(page.locator('p')).toHaveText('Ada');
          expect(page.url()).toBe('${ORIGIN}/people/ada');
          await expect(backend.restart()).rejects.toThrow(/already running at baseURL.*webServer/);
        });
      });
      test('needs no server where it mocks all', async ({ page }) => {
        await page.route('**/*', (route) => route.fulfill({ body: 'mocked' }));
        await page.goto('/');
        await expect(page.locator('body')).toHaveText('mocked');
      });`,
  },
  { git: true },
);

test('the gateway stands before the app at baseURL, and the page stays there', async () => {
  const run = await project.playwright([], { env: { BASE_URL: 'http://app.invalid' } });
  expect(run.all).toContain('2 passed');
});

test('prove does not take it for a revision', async () => {
  const run = await project.holdframe(['prove', '--before=HEAD', '--repeat=1'], { env: { BASE_URL: ORIGIN } });
  expect(run.exitCode).not.toBe(0);
  expect(run.all).toMatch(/already running, so it cannot run a revision\. Add a `webServer`/);
});

test('with --start, prove runs each revision at a baseURL that has no scheme', async () => {
  const { port, release } = await claimPort();
  release();
  const saying = (word: string) => `import { createServer } from 'node:http';
    createServer(({ url }, response) => response.writeHead(url === '/' ? 404 : 200).end('${word}')).listen(${port});`;
  const own = createProject(
    {
      'playwright.config.js': `export default { use: { baseURL: 'localhost:${port}', addWidths: false } };`,
      'server.js': saying('old'),
      'a.spec.js': `import { expect, test } from 'holdframe';
        test('is new', async ({ page, baseURL, evidence }) => {
          await page.goto(baseURL + '/word');
          await evidence.check('the word', async () => expect(await page.innerText('body')).toBe('new'));
        });`,
    },
    { git: true },
  );
  own.write({ 'server.js': saying('new') });
  const run = await own.holdframe(['prove', '--before=HEAD', '--repeat=1', '--no-recording', '--start=node server.js']);
  expect(run.exitCode, run.all).toBe(0);
  expect(own.results().command).toContain("--start 'node server.js'");
});

test('reuseExistingServer holds for the working tree, and says so, but not for a revision', async () => {
  const webServer = { command: 'false', url: ORIGIN, reuseExistingServer: true };
  const own = createProject(
    {
      'playwright.config.js': `export default ${JSON.stringify({ webServer, use: { baseURL: ORIGIN } })};`,
      'a.spec.js': `import { test } from '@playwright/test'; test('asks', ({ request }) => request.get('/name'));`,
    },
    { git: true },
  );
  const [reusing, revised] = [await own.holdframe(['traffic']), await own.holdframe(['explore', '--revision=HEAD'])];
  expect(reusing.all).toMatch(new RegExp(`running at ${ORIGIN} .*write to its data[^]*/name`));
  expect([revised.exitCode, revised.all]).toEqual([2, expect.stringContaining('is taken')]);
});

test('a baseURL that a spec makes from a group of `wait` is that of the app', async () => {
  const own = createProject({
    'playwright.config.js': `export default { webServer: { command: 'echo on ${new URL(ORIGIN).port}', wait: { stdout: /on (?<found>\\d+)/ } } };`,
    'a.spec.js': `import { test } from '@playwright/test';
      test.use({ baseURL: 'http://127.0.0.1:' + process.env.FOUND });
      test('asks', ({ request }) => request.get('/name'));`,
  });
  expect((await own.holdframe(['traffic'])).all).toContain("('/name')");
});
