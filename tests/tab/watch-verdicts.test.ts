import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';

const FILES = {
  // The stream's one frame blanks the heading: at once on before, and 200 ms later on after.
  'server.js': `import { createServer } from 'node:http';
    createServer((request, response) => {
      if (request.url === '/events') return response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: go\\n\\n');
      response.writeHead(200, { 'content-type': 'text/html' }).end(\`<h1 id="h">Hello</h1><p>Still</p><canvas></canvas><script>
        const blank = () => (h.textContent = '');
        new EventSource('/events').onmessage = \${process.env.LATER ? '() => setTimeout(blank, 200)' : 'blank'};
      </script>\`);
    }).listen(process.env.PORT, '127.0.0.1');`,
  'playwright.config.js': `import { defineConfig } from 'holdframe';
    export default defineConfig({
      use: { app: { command: 'node server.js', scope: 'worker' }, revisions: { before: { env: { LATER: '' } }, after: { env: { LATER: '1' } } } },
    });`,
  'watch.spec.js': `import { test as base, expect } from 'holdframe';
    const hasText = ({ text }) => text !== '';
    const scenario = (title, { css = 'h1', leave, judge, test = base }) =>
      test(title, { tag: css === 'h1' ? [] : '@guard' }, async ({ page, gateway, tab, evidence }) => {
        const frame = gateway.holdFrame('/events');
        // The page's timer then waits for this spec, however slow the machine is.
        await page.clock.install();
        await page.goto('/');
        await page.clock.pauseAt(Date.now() + 60_000);
        const watch = await tab.watch(css);
        if (leave) await tab[leave]();
        await frame.release();
        await evidence.check('it stays', () => judge(watch));
        if (!leave) await page.clock.resume();
      });
    scenario('so far', { judge: (watch) => expect(watch).toAlways(hasText) });
    scenario('to the end', { judge: (watch) => expect(watch).toAlways(hasText, { until: 'end' }) });
    const test = base.extend({ page: async ({ browser }, use) => { const own = await browser.newPage(); await use(own); await own.close(); } });
    scenario('own page', { test, judge: (watch) => expect(watch).toAlways(hasText, { until: 'end' }) });
    const once = (seen) => ({ atMs }) => !seen.has(atMs) && seen.add(atMs);
    scenario('still', { css: 'p', judge: (watch) => expect(watch).toAlways(once(new Set()), { until: 'end' }) });
    scenario('hidden', { css: 'p', leave: 'hide', judge: (watch) => expect(watch).toAlways(hasText) });
    scenario('frozen', { css: 'p', leave: 'freeze', judge: async (watch) => (await watch.samples()).every(hasText) });`,
};

test('a watch proves only what it could see, and for as long as it was asked to', async () => {
  const project = createProject(FILES);
  const { all } = await project.holdframe(['prove', '--repeat=1', '--project=desktop']);
  const byTitle = Object.fromEntries(project.results().scenarios.map((scenario) => [scenario.title, scenario]));
  expect(byTitle, all).toMatchObject({
    'so far': { verdict: 'proven', notes: expect.arrayContaining([expect.stringContaining('went bad before')]) },
    'to the end': { verdict: 'not-fixed' },
    'own page': { verdict: 'not-fixed' },
    still: { verdict: 'guarded' },
    hidden: { verdict: 'broken', reason: expect.stringContaining('hidden') },
    frozen: { verdict: 'broken', reason: expect.stringContaining('frozen') },
  });
});
