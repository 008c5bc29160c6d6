import { chmodSync } from 'node:fs';
import { execaSync } from 'execa';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { defineConfig } from '../../fixtures/config/define.js';
import { processesOf } from '../../server/process/merge.js';
import { createProject, ROOT } from '../support/project.js';

afterEach(() => vi.unstubAllEnvs());

describe('defineConfig', () => {
  test('makes a desktop and a phone, unless there are projects', () => {
    expect(defineConfig({}).projects).toMatchObject([
      { name: 'desktop', use: { viewport: { width: 1440, height: 900 } } },
      { name: 'phone', use: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true } },
    ]);
    expect(defineConfig({ projects: [{ name: 'mine' }] }).projects).toMatchObject([{ name: 'mine' }]);
  });

  test("a project that names one side keeps the config's other side", () => {
    const { projects } = defineConfig({
      use: { revisions: { before: 'a' } },
      projects: [{ use: { revisions: { after: 'b' } } }],
    });
    expect(projects![0]!.use!.revisions).toEqual({ before: 'a', after: 'b' });
  });

  test.for([
    [{ revision: { before: 'main' } }, 'Unknown option `revision` in `use`. Did you mean `revisions`?'],
    [{ app: { comand: 'x' } }, 'Unknown key `comand` in app. Did you mean `command`?'],
    [{ app: 'node server.js' }, 'app must be an object'],
    [{ app: { ready: 'health' } }, "app.ready must be a path such as '/health'"],
    [{ app: { scope: 'file' } }, "Use one of 'test', 'worker'"],
    [{ app: { gatewayPort: 70_000 } }, 'app.gatewayPort must be at most 65535'],
    [{ app: { url: 'localhost:3000' } }, 'app.url must be an http or https address'],
    [{ app: { env: { A: true } } }, 'app.env.A must be a string'],
    [{ app: { services: { app: {} } } }, "cannot have a service named 'app'"],
    [
      { appOverrides: { services: { model: { sorce: '' } } } },
      'in appOverrides.services.model. Did you mean `source`?',
    ],
    [{ revisions: { befor: 'main' } }, 'Did you mean `before`?'],
    [{ revisions: { before: '' } }, 'revisions.before must be a git ref'],
    [{ revisions: { before: { ref: 'a', dir: 'b' } } }, 'has both `ref` and `dir`'],
    [{ revisions: { after: { url: 'http://localhost', patch: 'a' } } }, 'Remove `ref`, `dir` and `patch`'],
  ] as [object, string][])('refuses %j', ([use, error]) => {
    expect(() => defineConfig({ use })).toThrow(error);
  });
});

describe('appOverrides', () => {
  test('merge into `env` and `services`, and `url` replaces `command`', () => {
    const processes = processesOf(
      { command: 'a', env: ({ port }) => ({ A: port, B: 'b' }), services: { model: { command: 'm', ready: '/up' } } },
      { env: { B: '' }, services: { model: { url: 'http://localhost:1' } } },
    );
    const env = processes.get('app')!.env as (context: object) => object;
    expect(env({ port: 7 })).toEqual({ A: 7, B: '' });
    expect(processes.get('model')).toMatchObject({ command: undefined, url: 'http://localhost:1', ready: '/up' });
  });

  test.for([
    [{}, 'needs a `command`'],
    [{ command: 'a', url: 'http://localhost' }, 'has both `command` and `url`'],
    [{ url: 'http://localhost', start: 'a' }, 'needs both `start` and `stop`'],
    [{ url: 'http://localhost', ready: /up/ }, 'no output for `ready` to match'],
  ] as [object, string][])('must leave keys that go together, unlike %j', ([overrides, error]) => {
    expect(() => processesOf(undefined, overrides)).toThrow(error);
  });
});

describe('the browser', () => {
  const programs = createProject({ chromium: '', 'chromium-headless-shell': '', mine: '' });
  for (const name of ['chromium', 'chromium-headless-shell', 'mine']) chmodSync(programs.path(name), 0o755);

  test('is HOLDFRAME_BROWSER, unless the config names its own', () => {
    vi.stubEnv('HOLDFRAME_BROWSER', programs.path('mine'));
    const launchOptions = { args: ['--mute-audio'] };
    const { projects } = defineConfig({ use: { launchOptions }, projects: [{}, { use: { channel: 'chrome' } }] });
    expect(projects!.map(({ use }) => use!.launchOptions)).toEqual([
      { ...launchOptions, executablePath: programs.path('mine') },
      undefined,
    ]);
    vi.stubEnv('HOLDFRAME_BROWSER', programs.path('missing'));
    expect(() => findChromium(true)).toThrow(/HOLDFRAME_BROWSER is .*missing, which is not a program/);
  });

  test("is else Playwright's download, and else on PATH: the shell when headless", () => {
    // In a process of its own, because Playwright reads where its downloads are as it loads.
    const script = `
      import { mkdirSync, writeFileSync } from 'node:fs';
      import { dirname } from 'node:path';
      import { chromium } from '@playwright/test';
      import { findChromium } from './dist/fixtures/playwright/chromium.js';
      const onPath = [findChromium(true), findChromium(false)];
      mkdirSync(dirname(chromium.executablePath()), { recursive: true });
      writeFileSync(chromium.executablePath(), '');
      console.log(JSON.stringify([...onPath, findChromium(false)]));`;
    const env = { PATH: programs.dir, PLAYWRIGHT_BROWSERS_PATH: programs.path('downloads'), HOLDFRAME_BROWSER: '' };
    const { stdout } = execaSync(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT, env });
    expect(JSON.parse(stdout)).toEqual([
      { executablePath: programs.path('chromium-headless-shell') },
      { executablePath: programs.path('chromium') },
      {},
    ]);
  });
});
