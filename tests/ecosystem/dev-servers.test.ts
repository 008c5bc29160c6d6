// holdframe beside the dev server that the developer has running in the same folder.
import { expect, onTestFinished, test } from 'vitest';
import { inheritedEnv } from '../../server/process/environment.js';
import { RunFolder } from '../../server/process/run-folder.js';
import { Shell } from '../../server/process/shell.js';
import type { Files, Project } from '../support/project.js';
import { frameworkProject, npxHoldframe } from './frameworks.js';
import { freePort, page, RACE, suite, VITE_CONFIG } from './people.js';

const RESTARTS = `
  for (const signal of ['SIGKILL', 'SIGTERM']) {
    await backend.restart({ signal });
    expect(await (await page.request.get('/about?name=' + signal)).text()).toBe('About ' + signal);
  }`;

const APPS = {
  vite: (buggy: boolean): Files => ({ 'vite.config.js': VITE_CONFIG, 'index.html': page({ buggy }) }),
  astro: (buggy: boolean): Files => ({
    'astro.config.js': `export default { output: 'server', devToolbar: { enabled: false } };`,
    'src/pages/about.js': `export const GET = ({ url }) => new Response('About ' + url.searchParams.get('name'));`,
    'src/pages/index.astro': page({ buggy }),
  }),
};

/** Returns a function that reads its page. */
async function startOwnServer({ dir: cwd }: Project) {
  const port = await freePort();
  const folder = new RunFolder();
  const env = { ...inheritedEnv({ cwd }), NODE_ENV: undefined, VITEST: undefined, ASTRO_TELEMETRY_DISABLED: '1' };
  const shell = new Shell(`npm run dev -- --port ${port}`, { cwd, env, log: folder.log });
  onTestFinished(() => shell.end().finally(() => folder.remove()));
  const read = async () => (await fetch(`http://localhost:${port}`)).text();
  await expect.poll(read, { timeout: 180_000, interval: 500 }).toContain('Ada');
  return read;
}

test.for(['vite', 'astro'] as const)("%s is proven and restarted beside the developer's own server", async (kind) => {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const project = await frameworkProject(kind, {
    ...suite(url, { command: `npm run dev -- --port ${port}`, url, timeout: 180_000 }, 'addWidths: false'),
    ...APPS[kind](true),
    'e2e/race.spec.ts': RACE.replace('evidence }) => {', `evidence, backend }) => { test.slow(); ${RESTARTS}`),
  });
  project.write(APPS[kind](false));
  const readOwn = await startOwnServer(project);

  const run = await npxHoldframe(project, ['prove', 'race', '--before=main', '--repeat=1', '--project=chromium']);
  expect(run.exitCode, run.all).toBe(0);
  expect(project.results().scenarios, run.all).toMatchObject([{ verdict: 'proven' }]);
  expect(await readOwn()).toContain('Ada');
});
