// Debian's Firefox, which only the oldest Playwright that holdframe works with can drive.
import { expect, test } from 'vitest';
import which from 'which';
import { pack, shell } from '../support/packed.js';
import { oldestPlaywright } from './oldest.js';
import { freePort } from './people.js';

const PAGE = `<!doctype html><link rel="icon" href="data:,"><h1></h1><p></p><h2></h2>
  <script>
    const [boot, words, errors] = document.querySelectorAll('h1, p, h2');
    const source = new EventSource('/stream');
    source.addEventListener('boot', (event) => { boot.textContent = event.data; words.textContent = ''; });
    source.onmessage = (event) => (words.textContent += event.data);
    source.onerror = () => (errors.textContent = 'Lost');
  </script>`;

const server = (port: number) => `
  import { createServer } from 'node:http';
  createServer((request, response) => {
    const stream = request.url === '/stream';
    response.setHeader('content-type', stream ? 'text/event-stream' : 'text/html');
    if (!stream) return response.end(${JSON.stringify(PAGE)});
    response.write('retry: 100\\nevent: boot\\ndata: ' + (process.env.BUILD ?? 'first') + '\\n\\ndata: one\\n\\ndata: two\\n\\n');
  }).listen(process.env.PORT ?? ${port}, '127.0.0.1');`;

const SPEC = `
  import { expect, test } from 'holdframe';
  test('a barrier, a cut and a restart', async ({ page, gateway, backend, evidence }) => {
    const two = gateway.holdFrame({ url: '/stream', text: 'two' });
    await page.goto('/');
    expect(await page.evaluate(() => navigator.userAgent)).toContain('Firefox');
    await two.reached();
    await expect(page.locator('p')).toHaveText('one');
    await two.release();
    await expect(page.locator('p')).toHaveText('onetwo');

    await gateway.cut('/stream');
    await expect(page.locator('h2')).toHaveText('Lost');
    await expect.poll(() => gateway.requests('/stream').length).toBe(2);

    await backend.restart({ env: { BUILD: 'second' } });
    await page.reload();
    await expect(page.locator('h1')).toHaveText('second');

    await evidence.shot('the end');
    await evidence.check('it is fixed', async () => (await page.title()) === 'Fixed');
  });
  for (const [name, ...args] of [['freeze'], ['hide'], ['watch', 'p']]) test(name, async ({ page, tab }) => {
    await page.goto('/');
    await tab[name](...args);
  });`;

const { tarball } = await pack();

test.for(['use.app', 'webServer'])('Firefox proves a fix with %s, and refuses what needs DevTools', async (source) => {
  const launchOptions = { executablePath: await which('firefox-esr') };
  const port = await freePort();
  const [command, url] = ['node server.js', `http://localhost:${port}`];
  const use = { browserName: 'firefox', channel: 'moz-firefox', launchOptions, addWidths: false };
  const app =
    source === 'use.app'
      ? { use: { ...use, app: { command } } }
      : { use: { ...use, baseURL: url }, webServer: { command, url } };
  const project = await oldestPlaywright();
  await shell(project, 'npm', 'install', '--prefer-offline', '--no-audit', tarball);
  project.write({
    'playwright.config.ts': `export default ${JSON.stringify({ timeout: 120_000, ...app })};`,
    'server.js': server(port),
    'faults.spec.ts': SPEC,
  });
  project.git('init', '--initial-branch=main');
  project.commit('Start');
  project.write({ 'server.js': server(port).replace('<h1>', '<title>Fixed</title><h1>') });

  const prove = ['--no', 'holdframe', 'prove', '--before=main', '--repeat=1'];
  const run = await shell(project, 'npx', ...prove).catch((failed) => failed);
  const refused = (what: string) => ({
    verdict: 'broken',
    reason: expect.stringContaining(`${what} needs Chromium's DevTools, and this project runs firefox.`),
  });
  const refusals = ['Freezing a tab', 'Hiding a tab', 'Watching painted frames'].map(refused);
  expect(project.results().scenarios, run.all).toMatchObject([{ verdict: 'proven' }, ...refusals]);
});
