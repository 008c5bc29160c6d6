import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';

const CALLS = { hide: '', offline: '', show: 'hide' };

const FILES = {
  'server.js': `import { createServer } from 'node:http';
    createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hello</p>'))
      .listen(process.env.PORT, '127.0.0.1');`,
  'playwright.config.js': `import { defineConfig } from 'holdframe';
    export default defineConfig({ fullyParallel: true, workers: 3, use: { app: { command: 'node server.js' } } });`,
  'held.spec.js': `import { test } from 'holdframe';
    for (const [call, first] of Object.entries(${JSON.stringify(CALLS)})) test(call, async ({ page, gateway, tab }) => {
      await page.goto('/');
      if (first) await tab[first]();
      const next = gateway.holdResponse('/next');
      await page.evaluate("void setTimeout(() => location.assign('/next'))");
      await next.reached();
      await tab[call]().catch(({ message }) => console.log(call + ': ' + message));
      await next.release();
    });`,
};

test('a fault says so when a held navigation keeps the page from answering', async () => {
  const { all, exitCode } = await createProject(FILES).playwright(['--project=desktop']);

  for (const call of Object.keys(CALLS)) expect(all).toContain(`${call}: The page did not answer`);
  expect(exitCode).toBe(1);
});
