// The private handles on Playwright's runner and workers, and its messages. One run with no browser covers them all.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { isForbiddenOnly, isWorkerDeath } from '../../fixtures/playwright/messages.js';
import { createProject, ROOT } from '../support/project.js';

const built = (file: string) => pathToFileURL(join(ROOT, 'dist', file)).href;

const OWN_NAMES = ['gateway', 'backend', 'tab', 'evidence', 'app', 'redact', '_app', '_run'];

const project = createProject({
  'playwright.config.js': `export default {
    workers: 1,
    testMatch: '*.spec.*',
    reporter: './reporter.js',
    expect: { timeout: 1234 },
    use: { schedule: 'daily', revisions: { before: 'mine' }, redact: ['a1b2c3'] },
  };`,
  'reporter.js': `
    import { appendFileSync } from 'node:fs';
    import { fixturesOf, isPlainTest, usesOf } from '${built('fixtures/playwright/declared.js')}';
    import { teardownErrorOf, textOf } from '${built('fixtures/playwright/messages.js')}';
    const note = (entry) => appendFileSync('seen.jsonl', JSON.stringify(entry) + '\\n');
    export default class {
      onError(error) { note({ title: 'error', errors: [textOf(error)] }); }
      onTestEnd(test, result) {
        note({
          title: test.title,
          errors: result.errors.map(textOf),
          teardown: teardownErrorOf(result),
          record: result.attachments.find(({ name }) => name === '_holdframe-record')?.body.toString(),
          plain: isPlainTest(test),
          fixtures: fixturesOf(test),
          locales: usesOf(test).map(({ locale }) => locale),
        });
      }
    }`,
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@e2e/*": ["./support/*"] } } }',
  'support/fixtures.ts': `
    import { test as base } from '@playwright/test';
    export const test = base.extend({
      ${OWN_NAMES.map((name) => `${name}: [({}, use) => use('my ${name}'), { scope: 'worker' }],`).join('\n')}
      schedule: ['never', { option: true }],
      revisions: [undefined, { option: true }],
    });`,
  'node_modules/e2e-kit/index.js': `exports.test = require('@playwright/test').test.extend({ kit: 'kit' });`,
  'a-module.spec.mts': `import test from '@playwright/test'; test('ESM', () => {});`,
  'a-script.spec.cjs': `require('@playwright/test').test('CommonJS', () => {});`,
  'a-package.spec.cts': `import { test } from 'e2e-kit'; test('a package', ({ kit }) => test.expect(kit).toBe('kit'));`,
  'b-names.spec.ts': `
    import { test } from '@e2e/fixtures';
    test('its own names', ({ ${OWN_NAMES.join()}, schedule, revisions }) => {
      test.expect([${OWN_NAMES.join()}]).toEqual(${JSON.stringify(OWN_NAMES.map((name) => `my ${name}`))});
      test.expect([schedule, revisions]).toEqual(['daily', { before: 'mine' }]);
    });
    test('a secret', () => { throw new Error('It is a1b2c3.'); });`,
  'c-handles.spec.js': `
    import { expect, test } from 'holdframe';
    import * as handles from '${built('fixtures/playwright/internals.js')}';
    test.use({ locale: 'de', schedule: ({}, use) => use(undefined), revisions: {} });
    test('expectTimeoutOf', ({}, info) => expect(handles.expectTimeoutOf(info)).toBe(1234));
    test('standsAlone', async ({}, info) => expect(await handles.standsAlone(info)).toBe(true));
    test('withoutTimeouts', ({}, info) =>
      handles.withoutTimeouts(info, async () => {
        info.setTimeout(1);
        await new Promise((resolve) => setTimeout(resolve, 50));
        info.setTimeout(0);
      }),
    );
    test.describe(() => {
      test.use({ locale: 'fr' });
      test.beforeAll(({}, info) => expect(handles.inSuiteHook(info)).toBe(true));
      test('inSuiteHook', async ({}, info) => {
        expect([handles.inSuiteHook(info), await handles.standsAlone(info)]).toEqual([false, false]);
      });
    });`,
  'd-messages.spec.js': `
    import { createServer } from 'node:http';
    import { test } from '@playwright/test';
    const untidy = test.extend({ db: async ({}, use) => { await use(); throw new Error('Still open.'); } });
    untidy('a call log and a teardown', async ({ request, db }) => {
      const server = createServer((incoming) => incoming.socket.destroy()).listen(0, '127.0.0.1');
      await new Promise((resolve) => server.once('listening', resolve));
      await request.get('http://127.0.0.1:' + server.address().port, { headers: { 'x-key': 'hidden' } });
    });
    test('a death', () => process.exit(3));`,
});

const seen: Record<string, any> = {};
async function run(...args: string[]) {
  const env = { NODE_OPTIONS: `--import=${built('runner/playwright/preload.js')}` };
  const { all } = await project.playwright(args, { env });
  expect(project.has('seen.jsonl'), all).toBe(true);
  for (const line of project.read('seen.jsonl').trim().split('\n')) seen[JSON.parse(line).title] = JSON.parse(line);
}
beforeAll(() => run());

describe("a plain spec gets holdframe's fixtures", () => {
  test.for(['ESM', 'CommonJS', 'a package', 'its own names'])('with %s', (title) => {
    expect(seen[title]).toMatchObject({ errors: [], plain: true, record: expect.stringContaining('"passed"') });
  });

  test("and the config's options, beside a fixture of the same name", () => {
    expect(seen['a secret'].record).toMatch(/It is (?!a1b2c3)/);
  });
});

test.for(['expectTimeoutOf', 'standsAlone', 'withoutTimeouts', 'inSuiteHook'])('%s works in a worker', (title) => {
  expect(seen[title]).toMatchObject({ errors: [], plain: false });
});

test('a reporter sees what a test declares', () => {
  expect(seen.inSuiteHook.locales.filter(Boolean)).toEqual(['de', 'fr']);
  expect(seen['a package'].fixtures).toEqual(expect.arrayContaining(['page', 'kit']));
});

test('a call log is cut off, and the error of a teardown is told from that of the test', () => {
  const { errors, teardown } = seen['a call log and a teardown'];
  expect(errors[0]).toMatch(/^Error: apiRequestContext\.get: .*$/);
  expect(teardown).toBe('Error: Still open.');
});

test("a worker's death is told from a failure", () => {
  expect([seen['a death'], seen['a secret']].map(({ errors }) => isWorkerDeath(errors[0]))).toEqual([true, false]);
});

test('a forbidden `.only` is known', async () => {
  project.write({ 'only.spec.js': `import { test } from '@playwright/test'; test.only('alone', () => {});` });
  await run('only', '--forbid-only');
  expect(isForbiddenOnly(seen.error.errors[0])).toBe(true);
});
