// Projects on other versions of Playwright. The install leaves them as they were, and holdframe's commands work in them.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { bare, pack, pinned, shell } from '../support/packed.js';
import { ROOT, type Project } from '../support/project.js';
import { freePort, page, RACE, suite } from './people.js';

const { tarball } = await pack();
const tools = bare({});
await shell(tools, 'npm', 'install', '--prefer-offline', '--no-audit', 'pnpm@10');

const PROJECTS = [
  { manager: 'npm', name: '@playwright/test', version: '1.39.0', range: '', type: 'commonjs', own: false },
  { manager: 'npm', name: '@playwright/test', version: '1.52.0', range: '^', type: 'module', own: false },
  { manager: 'pnpm', name: '@playwright/test', version: '1.61.0', range: '^', type: 'module', own: false },
  { manager: 'npm', name: 'playwright/test', version: '1.60.0', range: '^', type: 'module', own: false },
  { manager: 'pnpm', name: 'playwright/test', version: '1.62.0', range: '^', type: 'commonjs', own: true },
] as const;

/** Each package in the lock file that is not holdframe or inside it, and where the `playwright` command leads. */
function installed(project: Project) {
  const { packages } = parse(project.read(project.has('pnpm-lock.yaml') ? 'pnpm-lock.yaml' : 'package-lock.json'));
  // npm makes it a link, and pnpm a script.
  const script = /"\$basedir\/([^"]*cli\.js)"/.exec(project.read('node_modules/.bin/playwright'))?.[1] ?? 'playwright';
  return {
    packages: Object.entries<{ version?: string }>(packages)
      .filter(([name]) => name && !/^(node_modules\/)?holdframe\b/.test(name))
      .map(([name, { version }]) => [name, version]),
    command: realpathSync(project.path(`node_modules/.bin/${script}`)),
  };
}

test.for(PROJECTS)('$name $version, as $type, under $manager', async ({ manager, name, version, range, type, own }) => {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const launch = `addWidths: false, launchOptions: { executablePath: process.env.BROWSER_PATH },`;
  const files = Object.entries(suite(url, { command: 'node server.cjs', url }, launch));
  const project = bare({
    ...Object.fromEntries(files.map(([file, text]) => [file, String(text).replace('@playwright/test', name)])),
    'package.json': JSON.stringify({ private: true, type }),
    '.gitignore': 'node_modules\nartifacts\nplaywright-report\ntest-results\n',
    'index.html': page({ buggy: true }),
    'server.cjs': `require('node:http').createServer(({ url }, response) => {
      response.setHeader('content-type', url === '/' ? 'text/html' : 'text/plain');
      response.end(url === '/' ? require('node:fs').readFileSync('index.html') : 'About ' + url.split('=')[1]);
    }).listen(${port}, '127.0.0.1');`,
  });
  const path = `PATH=${tools.path('node_modules/.bin')}:${process.env.PATH}`;
  const run = (command: string) => shell(project, 'env', path, 'sh', '-c', command).catch((failed) => failed);
  const pass = async (command: string): Promise<string> => {
    const { exitCode, all } = await run(command);
    expect(exitCode, all).toBe(0);
    return stripVTControlCharacters(all);
  };
  const runner = manager === 'npm' ? 'npx' : 'pnpm exec';
  const browser = findChromium(true)?.executablePath ?? (await import('@playwright/test')).chromium.executablePath();
  const plain = `BROWSER_PATH='${browser}' ${runner} playwright test --project chromium --reporter list`;

  // holdframe needs a later `ws` than this, which a package manager would gladly upgrade.
  const packages = [
    `${name === 'playwright/test' ? dirname(name) : name}@${version}`,
    'ws@8.0.0',
    pinned('@types/node'),
  ];
  await pass(`${manager} add -D --prefer-offline --save-exact ${packages.join(' ')}`);
  project.write({ 'package.json': project.read('package.json').replace(/"(?=\d+\.\d+\.\d+")/g, `"${range}`) });
  await pass(`${manager} install --prefer-offline`);
  const before = installed(project);
  await pass(`${manager} add -D --prefer-offline ${tarball}`);
  expect(installed(project)).toEqual(before);
  expect(await pass(`${runner} playwright --version`)).toBe(`Version ${version}`);
  project.git('init', '--initial-branch=main');
  project.commit('Start');

  expect(await pass(`${runner} holdframe traffic`)).toContain('/about');
  const search = await run(`${runner} holdframe explore --first --no-recording`);
  expect(search.exitCode, search.all).toBe(1);
  expect(search.all.match(/holdframe runs the specs on its own/g) ?? []).toHaveLength(own ? 0 : 1);
  expect(await pass(plain)).toContain('1 passed');

  const [finding] = JSON.parse(project.read('artifacts/explore/findings.json')).findings;
  project.write({
    'index.html': page({ buggy: false }),
    'e2e/kept.spec.ts': project.read(`artifacts/explore/${finding.spec}`),
    'e2e/race.spec.ts': RACE,
  });
  const options = '--noEmit --strict --skipLibCheck --module nodenext --types node';
  await pass(`${join(ROOT, 'node_modules/.bin/tsc')} ${options} e2e/race.spec.ts`);
  const kept = await pass(plain);
  expect(kept).toMatch(own ? /3 passed/ : /2 skipped\s+1 passed/);
  const hint = `${runner} holdframe test e2e/kept.spec.ts`;
  if (!own) expect(kept).toContain(hint);
  expect(await pass(`${hint} race people --project chromium --reporter list`)).toContain('3 passed');
  await pass(`${runner} holdframe prove kept race --before HEAD --repeat 1 --project chromium --no-recording`);
  const verdicts = project.results().scenarios.filter((scenario) => scenario.project === 'chromium');
  expect(verdicts).toMatchObject([{ verdict: 'proven' }, { verdict: 'proven' }]);
});
