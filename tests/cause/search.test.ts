import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, ROOT } from '../support/project.js';

const FILES = {
  'index.html': '<h1>Stock</h1><p id="count"></p><script type="module" src="/src/main.ts"></script>',
  'public/cached.json': '"Sold out"',
  'public/fresh.json': '"Three left"',
  'src/api.ts': `export async function get(path: string): Promise<string> {
  return (await fetch(path)).json();
}`,
  'src/main.ts': `import { get } from './api';

interface Unused {
  shifts: 'the lines';
}

async function showCached(): Promise<void> {
  const text = await get('/cached.json');
  document.querySelector('#count')!.textContent = text; // <img src=x>
}
async function showFresh(): Promise<void> {
  const text = await get('/fresh.json');
  document.querySelector('#count')!.textContent = text;
}
void showCached();
setTimeout(showFresh, 400);`,
  'stock.spec.ts': `import { expect, test } from '@playwright/test';
test('stock', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('#count')).toHaveText('Three left');
});`,
  'playwright.config.ts': `import { defineConfig } from 'holdframe';
const command = 'node ${join(ROOT, 'node_modules/vite/bin/vite.js')} --host 127.0.0.1 --strictPort --port $PORT';
export default defineConfig({ workers: 1, use: { app: { command, scope: 'worker' } } });`,
};

test('a finding on a Vite server names the two deliveries and the line, and --json prints that alone', async () => {
  const project = createProject(FILES, { git: true });

  const { stdout, stderr } = await project.holdframe('explore --first --faults delay --no-recording --json'.split(' '));

  const { code, exitCode, out, result } = JSON.parse(stdout);
  expect({ code, exitCode }, stderr).toEqual({ code: 'found', exitCode: 1 });
  const [{ cause, markdown }] = result.findings;
  expect(cause.sentence).toContain('GET /cached.json arrived after the response to GET /fresh.json');
  expect(cause).toMatchObject({ established: true, sentBy: { file: 'src/main.ts', line: 8 } });
  expect(cause.source[0]).toMatchObject({ file: 'src/main.ts', line: 9 });
  expect(stderr).toMatch(/Code +src\/main.ts:9/);
  expect(project.read(join(out, markdown))).toMatch(/^> +9 +document/m);
  expect(project.read(join(out, 'report.html'))).toContain('// &#60;img src=x&#62;</mark>');
}, 300_000);

test.each([
  ['explore --depth none', 'bad-arguments', 2],
  ['prove', 'wrong-call', 2],
  ['init', 'ok', 0],
])('`%s --json` has the code %s', async (call, code, exitCode) => {
  const { stdout } = await createProject({}).holdframe([...call.split(' '), '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ command: call.split(' ')[0], code, exitCode });
});
