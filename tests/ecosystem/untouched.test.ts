// `npx holdframe explore` on ordinary projects, in which nothing is changed but the install of the packed product.
import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { claimPort } from '../../server/system/ports.js';
import { bare, pack, pinned, shell } from '../support/packed.js';
import type { Files, Project } from '../support/project.js';
import { frameworkProject } from './frameworks.js';

const { tarball } = await pack();

async function freePort() {
  const { port, release } = await claimPort();
  onTestFinished(release);
  return port;
}

/** As `npm init playwright` writes it, with `baseURL` and `webServer` filled in. */
const suite = (baseURL: string, webServer: object): Files => ({
  'playwright.config.ts': `
    import { defineConfig, devices } from '@playwright/test';
    export default defineConfig({
      testDir: './e2e',
      fullyParallel: true,
      reporter: 'html',
      use: { baseURL: '${baseURL}', trace: 'on-first-retry' },
      projects: [
        { name: 'chromium', use: { ...devices['Desktop Chrome'] } },
        { name: 'firefox', use: { ...devices['Desktop Firefox'] } },
        { name: 'webkit', use: { ...devices['Desktop Safari'] } },
      ],
      webServer: ${JSON.stringify(webServer)},
    });`,
  'e2e/people.spec.ts': `
    import { expect, test } from '@playwright/test';
    test('shows the person that was picked', async ({ page }) => {
      await page.goto('/');
      for (const name of ['Ada', 'Bob']) {
        await page.getByRole('button', { name }).click();
        await expect(page.getByRole('status')).toHaveText('About ' + name);
      }
    });`,
});

/** It shows whichever answer comes last, which may be the answer to an earlier click. */
const page = (api: string) => `<!doctype html><link rel="icon" href="data:,">
  <button>Ada</button><button>Bob</button><p role="status"></p>
  <script type="module">
    for (const button of document.querySelectorAll('button')) button.onclick = async () => {
      const answer = await fetch('${api}/about?name=' + button.textContent);
      document.querySelector('p').textContent = await answer.text();
    };
  </script>`;

async function expectFinding(project: Project, installer: string, ...packages: string[]) {
  for (const stub of ['holdframe', '.bin/holdframe']) {
    rmSync(project.path(`node_modules/${stub}`), { recursive: true, force: true });
  }
  await shell(project, installer, 'install', '--save-dev', '--prefer-offline', tarball, ...packages);
  const run = await shell(project, 'npx', '--no', 'holdframe', 'explore').catch((failed) => failed);
  expect(run.exitCode, run.all).toBe(1);
  const { findings } = JSON.parse(project.read('artifacts/explore/findings.json'));
  expect(findings, run.all).toHaveLength(1);
  expect(project.read(`artifacts/explore/${findings[0].schedule}`)).toContain('/about');
}

test('Next.js', async () => {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const project = await frameworkProject('next', {
    ...suite(url, { command: `npm run dev -- --port ${port}`, url, reuseExistingServer: true, timeout: 180_000 }),
    'app/layout.js': 'export default function Layout({ children }) { return <html><body>{children}</body></html>; }',
    'app/about/route.js': `export const GET = (request) => new Response('About ' + request.nextUrl.searchParams.get('name'));`,
    'app/page.js': `'use client';
      import { useEffect, useState } from 'react';
      export default function Page() {
        const [text, setText] = useState('');
        const [ready, setReady] = useState(false);
        useEffect(() => setReady(true), []);
        const pick = async (name) => setText(await (await fetch('/about?name=' + name)).text());
        const buttons = ['Ada', 'Bob'].map((name) => <button key={name} disabled={!ready} onClick={() => pick(name)}>{name}</button>);
        return <main>{buttons}<p role="status">{text}</p></main>;
      }`,
  });
  await expectFinding(project, 'npm');
});

test.for(['vite', 'pnpm'] as const)('Vite with a separate API, in the %s project', async (kind) => {
  const [port, apiPort] = [await freePort(), await freePort()];
  const url = `http://localhost:${port}`;
  const installer = kind === 'pnpm' ? 'pnpm' : 'npm';
  const project = await frameworkProject(kind, {
    ...suite(url, [
      { command: 'node api.js', port: apiPort },
      { command: `${installer} run dev`, url },
    ]),
    'vite.config.js': `export default { server: { port: ${port}, strictPort: true } };`,
    'index.html': page(`http://localhost:${apiPort}`),
    'api.js': `import { createServer } from 'node:http';
      createServer((request, response) => {
        response.setHeader('access-control-allow-origin', '${url}');
        response.end('About ' + request.url.split('=')[1]);
      }).listen(${apiPort});`,
  });
  await expectFinding(project, installer);
});

test('Python', async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const project = bare({
    ...suite(url, { command: 'python3 app.py', url }),
    'package.json': '{ "private": true }',
    'index.html': page(''),
    'app.py': [
      'from wsgiref.simple_server import make_server',
      'def app(environ, respond):',
      "    respond('200 OK', [('Content-Type', 'text/plain' if environ['PATH_INFO'] == '/about' else 'text/html')])",
      "    if environ['PATH_INFO'] == '/about':",
      "        return [b'About ' + environ['QUERY_STRING'].split('=')[1].encode()]",
      "    return [open('index.html', 'rb').read()]",
      `make_server('127.0.0.1', ${port}, app).serve_forever()`,
    ].join('\n'),
  });
  await expectFinding(project, 'npm', pinned('@playwright/test'));
});
