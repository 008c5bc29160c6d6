import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { claimPort } from '../../server/system/ports.js';
import { createProject } from '../support/project.js';

/** It makes Chromium ask its autofill server, which is not the app's traffic. */
const FORM = '<form><input name="email"><input type="password"></form>';
const PAGE = `<script>
  const stream = new EventSource('/api/events');
  stream.addEventListener('hello', () => fetch('/api/seen' + location.pathname));
</script>`;

const requests = new EventEmitter();
const app = createServer(({ url, headers }, response) => {
  requests.emit(url!.startsWith('/v1/pages/') ? 'autofill' : url!, headers);
  if (url !== '/api/events') response.setHeader('content-type', 'text/html').end(url === '/' ? FORM + PAGE : PAGE);
  else response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: hello\ndata: 1\n\n');
}).listen(0, '127.0.0.1');
await once(app, 'listening');
const baseURL = `http://127.0.0.1:${(app.address() as AddressInfo).port}`;

const xvfb = execa('Xvfb', ['-displayfd', '1'], { reject: false });
const env = { DISPLAY: `:${String(await once(xvfb.stdout, 'data')).trim()}` };

afterAll(() => {
  xvfb.kill();
  app.close().closeAllConnections();
});

test('a project with no test gets a browser, and closing its window ends the call', async ({ onTestFinished }) => {
  // The debugging port lets this test close the window.
  const { port, release } = await claimPort();
  onTestFinished(release);
  const args = [`--remote-debugging-port=${port}`, `--autofill-server-url=${baseURL}/`];
  const use = { baseURL, launchOptions: { args } };
  const project = createProject({ 'playwright.config.js': `export default ${JSON.stringify({ use })};` });

  const running = project.holdframe(['traffic'], { env });
  await Promise.race([Promise.all([once(requests, '/api/seen/'), once(requests, 'autofill')]), running]);
  const targets = (await (await fetch(`http://127.0.0.1:${port}/json`)).json()) as { id: string; type: string }[];
  const windows = targets.filter(({ type }) => type === 'page');
  await fetch(`http://127.0.0.1:${port}/json/close/${windows[0]!.id}`);
  const run = await running;

  expect(windows).toHaveLength(1);
  expect(run.stderr).toBe('A browser is opening. Use the app, then close the window or press Ctrl-C.');
  expect(run.stdout.match(/^gateway.*;/gm)).toEqual([
    "gateway.holdFrame({ url: '/api/events', event: 'hello' });",
    expect.stringContaining("('/api/seen/')"),
  ]);
  expect(run.exitCode).toBe(0);
});

test('--open signs in, runs no other test, starts at its path, and lists the traffic on Ctrl-C', async () => {
  const project = createProject({
    'playwright.config.js': `export default {
      use: { baseURL: '${baseURL}' },
      projects: [
        { name: 'sign-in', testMatch: 'sign-in.js' },
        { name: 'app', dependencies: ['sign-in'], use: { storageState: 'state.json' } },
      ],
    };`,
    'sign-in.js': `import { test } from '@playwright/test';
      test('signs in', async ({ context }) => {
        await context.addCookies([{ name: 'user', value: 'ada', url: '${baseURL}' }]);
        await context.storageState({ path: 'state.json' });
      });`,
    'other.spec.js': `throw new Error('It was loaded.');`,
  });

  const running = project.holdframe(['traffic', '--open', '/chat'], { env });
  const first = await Promise.race([once(requests, '/api/seen/chat'), running]);
  running.kill('SIGINT');
  const run = await running;

  expect(first).toMatchObject([{ cookie: 'user=ada' }]);
  expect(run.stdout).toContain("gateway.holdFrame({ url: '/api/events', event: 'hello' }); // hello ×1");
  expect(run.exitCode).toBe(0);
});
