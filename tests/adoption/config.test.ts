import { devices, type PlaywrightTestConfig } from '@playwright/test';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { moveState } from '../../fixtures/app/storage.js';
import { checkOptionNames, checkOptionPlaces, checkProjectNames } from '../../fixtures/config/check.js';
import { takeWebServers } from '../../fixtures/config/web-servers.js';
import { withWidths } from '../../fixtures/config/widths.js';
import { OPTIONS } from '../../fixtures/options.js';
import { CookieScopes } from '../../server/proxy/cookies.js';

afterEach(() => vi.unstubAllEnvs());

const VALUES = { app: { command: 'x' }, schedule: 'a.schedule.json' };

describe.for(Object.keys(OPTIONS))('the option %s', (name) => {
  const value = VALUES[name] ?? ['a'];

  test('is named after a typo', () => {
    const swapped = name[1]! + name[0] + name.slice(2);
    for (const typo of [`${name}s`, name.slice(0, -1), name.toUpperCase(), swapped]) {
      expect(() => checkOptionNames({ [typo]: value }), typo).toThrow(`Did you mean \`${name}\`?`);
    }
    expect(() => checkOptionNames({ [name]: value })).not.toThrow();
  });

  test('is refused outside `use`', () => {
    const misplaced = { [name]: value };
    const configs = [
      misplaced,
      { projects: [misplaced] },
      { expect: misplaced },
      { use: { contextOptions: misplaced } },
    ];
    for (const config of configs) expect(() => checkOptionPlaces(config)).toThrow(`use: { ${name}: … }`);
  });
});

test.each(['redaction', 'redactPatterns', 'redact_values'])('a list under %s is taken for `redact`', (key) => {
  expect(() => checkOptionNames({ [key]: ['a'] })).toThrow('Did you mean `redact`?');
  expect(() => checkOptionNames({ [key]: true })).not.toThrow();
});

test("a project's own options are left alone", () => {
  const own = { api: { url: 'http://localhost' }, apps: 2, react: '19', schedules: 'daily', revision: 'abc' };
  expect(() => checkOptionNames(own, new Set(['revision']))).not.toThrow();
});

test('--project matches as in Playwright', () => {
  const config = { projects: [{ name: 'Mobile Chrome (beta)' }, { name: 'a.b' }] };
  expect(() => checkProjectNames(config, ['mobile chrome (beta)', 'Mobile*', 'a.b'])).not.toThrow();
  expect(() => checkProjectNames(config, ['a+b'])).toThrow('Did you mean "a.b"?');
});

describe('added widths', () => {
  const desktop = { name: 'chromium', use: devices['Desktop Chrome'] };
  const firefox = { name: 'firefox', use: devices['Desktop Firefox'] };

  test.for<[string, object, string[]]>([
    ['no projects', {}, ['1440px', '390px']],
    ['several browsers', { projects: [firefox, desktop] }, ['chromium 1440px', 'chromium 390px']],
    ['only Firefox', { projects: [firefox] }, ['firefox 1440px', 'firefox 390px']],
    ['a desktop at 1440', { use: { viewport: { width: 1440, height: 700 } } }, ['390px']],
    ['a sign-in', { projects: [{ name: 'in' }, { name: 'a', dependencies: ['in'] }] }, ['a 1440px', 'a 390px']],
    ['a phone', { projects: [desktop, { name: 'phone', use: devices['Pixel 7'] }] }, []],
    ['addWidths off', { use: { addWidths: false } }, []],
  ])('with %s', ([, config, added]) => {
    const { projects = [] } = withWidths(config);
    expect(projects.filter(({ use }) => use && '_addedWidth' in use).map(({ name }) => name)).toEqual(added);
  });
});

describe('webServer', () => {
  const webServer = { command: 'start', port: 3000 };

  test.for([
    { app: { command: 'mine' } },
    { revisions: { before: { url: 'http://localhost:1' }, after: { url: 'http://localhost:2' } } },
  ])('stays with Playwright beside %j', (use) => {
    const config = { webServer, use } as PlaywrightTestConfig;
    expect(takeWebServers(config)).toBe(config);
  });

  test('gives way to --start on the port of baseURL, which needs no scheme', () => {
    const start = { command: 'mine', cwd: '/here' };
    const api = { command: 'api', port: 4000 };
    const { projects } = takeWebServers({ webServer: [webServer, api], use: { baseURL: 'localhost:3000' } }, start);
    expect(projects).toMatchObject([{ use: { _webServers: [api, { ...start, url: 'http://localhost:3000/' }] } }]);
    expect(() => takeWebServers({ use: { baseURL: 'https://app.example' } }, start)).toThrow('on this machine');
    expect(() => takeWebServers({ use: { app: { command: 'x' } } as object }, start)).toThrow('--start has no effect');
  });

  test('is otherwise taken, and its port still makes up for a missing baseURL', () => {
    vi.stubEnv('PLAYWRIGHT_TEST_BASE_URL', undefined);
    const own = { command: 'own', port: 4000 };
    expect(takeWebServers({ webServer, projects: [{}, { webServer: own }] })).toEqual({
      projects: [
        { use: { _webServers: [webServer] } },
        { use: { _webServers: [webServer, own], baseURL: 'http://localhost:4000' } },
      ],
    });
    expect(process.env.PLAYWRIGHT_TEST_BASE_URL).toBe('http://localhost:3000');
  });
});

test('a saved cookie that is moved to the gateway still reaches only its own host', () => {
  const scopes = new CookieScopes();
  const addresses = ['app', 'api'].map((name, index) => ({
    name,
    gateway: new URL(`http://127.0.0.1:${4000 + index}`),
    own: new URL(`https://${name}.example`),
  }));
  const saved = { cookies: [{ name: 'id', value: '1', domain: 'api.example' }], origins: [] };
  expect(moveState(saved as never, addresses, scopes).cookies[0]!.domain).toBe('127.0.0.1');
  expect(['api.example', 'app.example'].map((host) => scopes.filter(host, 'id=1'))).toEqual(['id=1', undefined]);
});
