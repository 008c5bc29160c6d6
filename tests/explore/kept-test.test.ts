import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { keptTest, type KeptTest } from '../../runner/explore/kept-test.js';
import { known } from '../../runner/door.js';
import { createProject } from '../support/project.js';

const project = createProject({ '.gitignore': 'node_modules\nbuilt\n' }, { git: true });
process.chdir(project.dir);
known.learn({ values: ['Tr0ub4dor-horse', 'abc'] });

const HEAD = "import { test } from '@playwright/test';";

/** Keeps the test whose title starts with `mine`. */
function keep(text: string, file = 'e2e/a.spec.ts', title = 'mine') {
  project.write({ [file]: text });
  const line = text.split('\n').findIndex((one) => one.includes("('mine")) + 1;
  const schedule = { schema: 1 as const, test: title, steps: [] };
  return keptTest({ source: project.path(file), line, schedule, title: 'Two\nlines' }) as KeptTest;
}

/** Without the schedule and what puts the test under it. */
function codeOf({ text }: KeptTest): string {
  return text.replace(/\nimport { underSchedule }.*?\n}\);/s, '');
}

test.for([
  ["import { test, expect } from './fixtures';", "import { test as testWithNoFault } from './fixtures';"],
  ["import { it as test } from 'x';", "import { it as testWithNoFault } from 'x';"],
  ["import test from 'x';", "import testWithNoFault from 'x';"],
  ["const { expect, test } = require('x');", "const { expect, test: testWithNoFault } = require('x');"],
])('the schedule wraps the test of %s', ([head, changed]) => {
  const kept = keep(`${head}\ntest('mine', async () => {});`);

  expect(kept).toMatchObject({ folder: project.path('e2e'), env: [] });
  expect(kept.text).toContain(`${changed}\n`);
  expect(kept.text).toContain('// Two lines\nconst test = underSchedule(testWithNoFault, {');
});

test('it has only the code that the test needs', () => {
  const kept = keep(`${HEAD}
import './polyfill';
import { admin, open, type Row, wipe } from './helpers';
import unused from 'unused';
const ADMIN = 'grace', PATH = '/rows', user = 'shadowed';
// For the admin.
const LOGIN = 'hopper'; // Hers.
interface Rows { all: Row[] }
type Other = string;
let rows: Rows;
function visit(page) { return open(page, PATH); }
function suite() { test('shared', () => wipe()); }
suite();
test('named', visit);
for (const name of [LOGIN]) test(name, () => {});
test.describe('others', () => {
  test.beforeEach(() => admin(ADMIN));
  test('other', () => {});
});
test.describe('group', () => {
  test.use({ locale: 'es' });
  test.skip(({ isMobile }) => isMobile);
  test.beforeEach('open', async ({ page }) => { rows = await visit(page); });
  // Another.
  test('other', async () => {});
  test('mine', { tag: '@a' }, async ({ user }) => user.LOGIN);
  test.skip('skipped', async () => {});
});`);

  expect(codeOf(kept)).toBe(`import { test as testWithNoFault } from '@playwright/test';
import './polyfill';
import { open, type Row } from './helpers';
const PATH = '/rows';
interface Rows { all: Row[] }
let rows: Rows;
function visit(page) { return open(page, PATH); }
test.describe('group', () => {
  test.use({ locale: 'es' });
  test.skip(({ isMobile }) => isMobile);
  test.beforeEach('open', async ({ page }) => { rows = await visit(page); });
  test('mine', { tag: '@a' }, async ({ user }) => user.LOGIN);
});
`);
});

test('in a serial group it has the tests ahead of it', () => {
  const tests = ['ahead', 'mine', 'behind'].map((title) => `test('${title}', () => {});`).join('\n');
  const { text } = keep(`${HEAD}\ntest.describe.serial('group', () => {\n${tests}\n});`);
  expect([text.includes('ahead'), text.includes('behind')]).toEqual([true, false]);
});

test('its secrets are read from the environment, and it says which is not set', () => {
  const title = 'mine as Tr0ub4dor-horse';
  const body = `${HEAD}
const user = { newPassword: 'never-used' };
test('${title}', () => {
  // It is Tr0ub4dor-horse.
  console.log('Tr0ub4dor-horse', 'abc', '\`Tr0ub4dor-horse\`', \`\${1} Tr0ub4dor-horse\`, /^Tr0ub4dor-horse$/i.source, user.newPassword);
});`;
  const { text, env } = keep(body, 'e2e/sign-in.spec.ts', title);

  expect(text).not.toMatch(/Tr0ub4dor|abc|never-used/);
  expect(text.match(/mine as \[redacted]/g)).toHaveLength(2);
  expect(env).toEqual(['E2E_SIGN_IN_NEW_PASSWORD', 'E2E_SIGN_IN_SECRET', 'E2E_SIGN_IN_SECRET_2']);
  const code = text.replace(/import.*\n/g, '').replaceAll(': string', '');
  const run = (values: string[]): unknown[] => {
    const printed: unknown[] = [];
    const given = { env: Object.fromEntries(values.map((value, index) => [env[index], value])) };
    const underSchedule = () => (_: string, fn: () => void) => fn();
    const log = (...all: unknown[]) => printed.push(...all);
    runInNewContext(code, { process: given, console: { log }, testWithNoFault: 0, underSchedule });
    return printed;
  };
  expect(run(['new', 'long', 'short'])).toEqual(['long', 'short', '`long`', '1 long', '^long$', 'new']);
  expect(() => run(['new'])).toThrow('Set the environment variable E2E_SIGN_IN_SECRET.');
});

test.for([
  ['.features-gen/a.feature.spec.js', `// Generated from: a.feature\n${HEAD}\ntest('mine', () => {});`, 'is generated'],
  ['built/a.spec.js', `${HEAD}\ntest('mine', () => {});`, 'ignored by git'],
  ['helper.spec.js', `import { journey } from './helper';\njourney('mine');`, 'has a helper declare'],
  ['key.spec.js', `${HEAD}\ntest('mine', () => ({ 'Tr0ub4dor-horse': 1 }));`, 'has a secret'],
])('there is none for %s', ([file, text, cause]) => {
  expect(keep(text!, file)).toEqual({ why: expect.stringMatching(`${cause}.*prove --schedule`) });
});
