import { beforeAll, expect, test } from 'vitest';
import type { Scenario } from '../../runner/results.js';
import { createProject } from '../support/project.js';
import { byTitle, config, proven, REVISIONS, spec, tiny } from './tiny.js';

const FAIL = `await evidence.check('it is new', () => false);`;

/** What a spec does on the old app only, and the reason that it is then broken for. On the new app each passes. */
const ROUTES: Record<string, [onOld: string, reason: RegExp]> = {
  'an assertion outside a check': [`expect(1).toBe(2);`, /toBe/],
  'a soft assertion ahead of the check': [`expect.soft(1).toBe(2); ${FAIL}`, /toBe/],
  'a click': [`await page.click('button', { timeout: 100 }); ${FAIL}`, /page\.click/],
  'a test time-out': [
    `test.setTimeout(1); await evidence.check('c', () => expect(page.locator('h1')).toHaveText('new', { timeout: 0 }));`,
    /timeout|could not be made/i,
  ],
  'a bad selector': [`await evidence.check('c', () => expect(page.locator('h1[')).toBeVisible());`, /while parsing/],
  'a strict-mode violation': [`await evidence.check('c', () => expect(page.locator('p')).toHaveText('a'));`, /strict/],
  'an empty watch': [
    `const rows = await tab.watch('.nope'); await evidence.check('c', () => expect(rows).toNever((s) => s.count > 0));`,
    /Empty watch/,
  ],
  'a TypeError': [`await evidence.check('c', () => undefined.length);`, /undefined/],
  'a TypeError in toPass': [
    `await evidence.check('c', () => expect(() => undefined.length).toPass({ timeout: 200 }));`,
    /undefined/,
  ],
  'a TypeError that the spec swallows': [`await evidence.check('c', () => null.x).catch(() => {}); ${FAIL}`, /null/],
  'a backend that dies': [
    `await request.get('/die').catch(() => {});
    await evidence.check('c', () => expect(page.locator('h1')).toHaveText('new'));`,
    /exit|died/,
  ],
  'a barrier that is never reached': [`gateway.holdResponse('/never'); ${FAIL}`, /never reached/],
  'a worker that dies after the check': [`${FAIL} process.exit(1);`, /worker process exited/],
};

const specs = Object.entries(ROUTES).map(
  ([title, [onOld]]) => `test('${title}', async ({ page, request, gateway, tab, evidence }) => {
    if (await isOld(page)) { ${onOld} }
  });`,
);
const OTHERS = `
test.describe(() => {
  test.beforeEach(async ({ page }) => { if (await isOld(page)) throw new Error('no login'); });
  ${proven('a hook')}
});
test.describe(() => {
  test.use({ appOverrides: { command: 'test "$STATE" = new && node server.js || { echo no database; exit 1; }' } });
  ${proven('an app that does not start')}
});
test('a barrier that is never reached after', async ({ page, gateway, evidence }) => {
  const old = await isOld(page);
  if (!old) gateway.holdResponse('/never');
  await evidence.check('it is new', () => !old);
});
test.describe(() => {
  test.describe.configure({ retries: 1 });
  test('a retry', async ({ page, evidence }, { retry }) => {
    const old = await isOld(page);
    await evidence.check('it is new', () => !old && retry > 0);
  });
});
test('a look at the side', async ({ evidence }) => {
  await evidence.check('it is after', () => !Object.values(process.env).some((value) => value.includes('"before"')));
});
test('a barrier armed after the failed check', async ({ page, gateway, evidence }) => {
  if (!(await isOld(page))) return;
  ${FAIL}
  gateway.holdResponse('/never');
});
`;

let scenarios: Record<string, Scenario>;
beforeAll(async () => {
  const project = createProject(tiny(specs.join('\n') + OTHERS));
  const run = await project.holdframe(['prove', '--repeat', '1']);
  expect(run.exitCode, run.all).toBe(1);
  scenarios = byTitle(project.results());
});

test.for<[string, RegExp]>([
  ...Object.entries(ROUTES).map(([title, [, reason]]): [string, RegExp] => [title, reason]),
  ['a hook', /no login/],
  ['an app that does not start', /no database/],
])('%s is broken, not proven', ([title, reason]) => {
  expect(scenarios[title]).toMatchObject({
    verdict: 'broken',
    reason: expect.stringMatching(reason),
    before: { runs: [{ outcome: 'broken' }] },
    after: { runs: [{ outcome: 'passed' }] },
  });
});

test('a race that was staged before only is broken', () => {
  expect(scenarios['a barrier that is never reached after']).toMatchObject({
    verdict: 'broken',
    before: { runs: [{ outcome: 'check-failed' }] },
  });
});

test('a retry does not turn a failure into a pass', () => {
  expect(scenarios['a retry']!.verdict).toBe('not-fixed');
});

test('a spec cannot find its side in the environment', () => {
  expect(scenarios['a look at the side']!.verdict).toBe('not-reproduced');
});

test('a check that after never made is broken', () => {
  expect(scenarios['a barrier armed after the failed check']!.verdict).toBe('broken');
});

test('a failed dependency project proves nothing', async () => {
  const projects = `projects: [{ name: 'login', testMatch: 'login.js' }, { name: 'main', dependencies: ['login'] }],`;
  const project = createProject(
    tiny(proven('fixed'), {
      'playwright.config.js': config(REVISIONS, projects),
      'login.js': spec(`test('sign in', () => { throw new Error('wrong password'); });`),
    }),
  );
  const run = await project.holdframe(['prove', '--repeat', '1']);

  expect(run.exitCode, run.all).toBe(1);
  expect(project.results()).toMatchObject({
    errors: [expect.stringMatching(/^before: .*wrong password/), expect.stringMatching(/^after: /)],
    scenarios: [{ verdict: 'broken' }],
  });
});
