import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';

const SPEC = `import { test } from 'holdframe';
  test('asks', async ({ page }) => {
    await page.goto('/');
  });`;

test('a holdframe spec with `use.app` lists a service too, and a stream that ends after the test', async () => {
  const project = createProject({
    'model.js': `import { createServer } from 'node:http';
      createServer((request, response) => {
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: Hi\\n\\n');
        setTimeout(() => response.end('data: [DONE]\\n\\n'), 100);
      }).listen(process.env.PORT, '127.0.0.1');`,
    'server.js': `import { createServer } from 'node:http';
      await (await fetch(process.env.MODEL + '/warm-up')).text();
      createServer(async (request, response) => {
        if (request.url === '/') return response.setHeader('content-type', 'text/html').end('<script>fetch("/api/ask")</script>');
        if (request.url === '/api/ask') await (await fetch(process.env.MODEL + '/v1/chat')).text();
        response.writeHead(204).end();
      }).listen(process.env.PORT, '127.0.0.1');`,
    'playwright.config.js': `import { defineConfig } from 'holdframe';
      const env = ({ services }) => ({ MODEL: services.model });
      export default defineConfig({
        use: { app: { command: 'node server.js', env, services: { model: { command: 'node model.js' } } } },
      });`,
    'ask.spec.js': SPEC,
  });

  const run = await project.holdframe(['traffic']);

  expect(run.stderr).toBe('Running 1 test');
  expect(run.stdout.split('\n')).toEqual([
    "// GET /v1/chat of service 'model': sse stream, not from the page",
    "gateway.holdFrame({ service: 'model', url: '/v1/chat', event: 'message' }); // message ×1",
    "gateway.holdTerminal({ service: 'model', url: '/v1/chat' }); // closing frame: [DONE] ×1",
    '',
    '// GET /api/ask: 204',
    "gateway.holdResponse('/api/ask');",
  ]);
  expect(run.exitCode).toBe(0);
});

const withoutApp = createProject({ 'playwright.config.js': 'export default {};', 'ask.spec.js': SPEC });

test.for([
  ['', /There is no app to listen to\. Give the config a `webServer`/],
  ['nothing', /No spec found\. Filters are/],
  ['ask --open', /--open runs no test, so it takes no filter/],
  ['--open chat', /Give a path of the app, such as \/chat/],
  ['--open', /There is no display, and --open needs one/],
] as const)('`traffic %s` is a wrong call', async ([args, sentence]) => {
  const env = { DISPLAY: undefined, WAYLAND_DISPLAY: undefined };

  const run = await withoutApp.holdframe(['traffic', ...args.split(' ').filter(Boolean)], { env });

  expect(run.stderr).toMatch(sentence);
  expect([run.exitCode, run.stdout]).toEqual([2, '']);
});
