// `npx holdframe explore` on ordinary projects, in which nothing is changed but the install of the packed product.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bare, pack, pinned, shell } from '../support/packed.js';
import type { Project } from '../support/project.js';
import { frameworkProject } from './frameworks.js';
import { freePort, nextPage, page, suite } from './people.js';

const { tarball } = await pack();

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
  expect(run.all).toContain(findings[0].prove);
  const named = findings[0].cause.source.slice(0, 3).map(({ file, line }) => project.read(file).split('\n')[line - 1]);
  expect(named, run.all).toContainEqual(expect.stringMatching(/\bawait fetch|show\(answer\)|= answer/));
  return findings[0].prove as string;
}

test('Next.js, up to the proof of a fix', async () => {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const project = await frameworkProject('next', {
    ...suite(url, { command: `npm run dev -- --port ${port}`, url, reuseExistingServer: true, timeout: 180_000 }),
    'app/layout.js': 'export default function Layout({ children }) { return <html><body>{children}</body></html>; }',
    'app/about/route.js': `export const GET = (request) => new Response('About ' + request.nextUrl.searchParams.get('name'));`,
    'app/page.js': nextPage({ buggy: true }),
  });
  const prove = await expectFinding(project, 'npm');

  project.write({ 'app/page.js': nextPage({ buggy: false }) });
  const run = await shell(project, 'sh', '-c', prove.replace(/--repeat \d+/, '--repeat 1')).catch((failed) => failed);
  expect(run.exitCode, run.all).toBe(0);
  expect(project.results().scenarios[0], run.all).toMatchObject({ project: 'chromium', verdict: 'proven' });
  const summary = project.read('artifacts/latest/summary.md');
  // Next.js sends the answer in chunks, so it can be held whole or at its first chunk.
  expect(summary).toMatch(/(The response to|A chunk of) GET \/about was held while GET \/about overtook it\./);
  expect(summary).not.toContain('unknown revision');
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
    'index.html': page({ buggy: true, api: `http://localhost:${apiPort}` }),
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
    'index.html': page({ buggy: true }),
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
