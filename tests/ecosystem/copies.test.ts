// `prove --before` a git ref, whose copy has to satisfy real tools. untouched.test.ts does it for Next.js.
import { expect, test } from 'vitest';
import type { Files, Project } from '../support/project.js';
import { frameworkProject, npxHoldframe } from './frameworks.js';
import { page, RACE, sveltePage, VITE_CONFIG } from './people.js';

const suite = (run: string): Files => ({
  'playwright.config.ts': `
    import { defineConfig } from 'holdframe';
    const app = { command: '${run} --host 127.0.0.1 --strictPort --port $PORT', ready: '/', readyTimeoutMs: 180_000 };
    export default defineConfig({ testDir: 'e2e', workers: 1, timeout: 120_000, use: { app } });`,
  'e2e/race.spec.ts': RACE,
});

async function prove(project: Project) {
  const run = await npxHoldframe(project, ['prove', '--before=main', '--repeat=1', '--project=desktop']);
  expect(project.has('artifacts/latest/results.json'), run.all).toBe(true);
  return { run, verdicts: project.results().scenarios.map(({ verdict }) => verdict) };
}

async function expectProven(project: Project, fix: Files) {
  project.write(fix);
  const status = project.git('status', '--short');
  const { run, verdicts } = await prove(project);
  expect([run.exitCode, verdicts], run.all).toEqual([0, ['proven']]);
  expect(project.git('status', '--short')).toBe(status);
}

test('a fix is proven in SvelteKit', async () => {
  const project = await frameworkProject('sveltekit', {
    ...suite('npm run dev --'),
    'svelte.config.js': 'export default {};',
    'vite.config.js': `import { sveltekit } from '@sveltejs/kit/vite'; export default { plugins: [sveltekit()] };`,
    'src/app.html': `<!doctype html><link rel="icon" href="data:,">%sveltekit.head%<body><div>%sveltekit.body%</div></body>`,
    'src/routes/about/+server.js': `export const GET = ({ url }) => new Response('About ' + url.searchParams.get('name'));`,
    'src/routes/+page.svelte': sveltePage({ buggy: true }),
  });
  await expectProven(project, { 'src/routes/+page.svelte': sveltePage({ buggy: false }) });
});

/** The page works only if Vite serves a package's files. */
const IMPORT = "import { nanoid } from 'nanoid'; document.body.id = nanoid();";

test('a fix is proven in a pnpm project', async () => {
  const project = await frameworkProject('pnpm', {
    ...suite('pnpm run dev'),
    'vite.config.js': VITE_CONFIG,
    'index.html': page({ buggy: true }, IMPORT),
  });
  await expectProven(project, { 'index.html': page({ buggy: false }, IMPORT) });
});

test('two Vite revisions that differ in a README are not proven', async () => {
  const project = await frameworkProject('vite', {
    ...suite('npm run dev --'),
    // Vite then serves the package from where it is, and refuses if that is outside the project.
    'vite.config.js': VITE_CONFIG.replace('plugins:', "optimizeDeps: { exclude: ['nanoid'] }, plugins:"),
    'index.html': page({ buggy: false }, IMPORT),
    'README.md': 'People',
  });
  project.write({ 'README.md': 'People, and what is known about them' });
  const { run, verdicts } = await prove(project);
  expect([run.exitCode, verdicts], run.all).toEqual([1, ['not-reproduced']]);
});
