import { beforeAll, expect, test } from 'vitest';
import { INVOCATION_ENV, type Invocation } from '../../fixtures/invocation.js';
import { createProject } from '../support/project.js';
import { recordsOf, type Ran } from './records.js';

const pair = (name: string, head = '', more = '') => `import { test as base } from 'holdframe';
  let test = base;
  ${head}
  test('${name}', async ({ evidence }) => { await evidence.check('it holds', () => false); ${more} });
  test('after ${name}', () => {});`;

const REPLACED = {
  'a beforeAll hook': pair('a beforeAll hook', 'test.beforeAll(() => {});'),
  'a worker fixture': pair(
    'a worker fixture',
    `test = base.extend({ db: [({}, use) => use([]), { scope: 'worker', auto: true }] });`,
  ),
  'a lasting app': pair('a lasting app', `test.use({ appOverrides: { scope: 'worker' } });`),
  'a trace to keep': pair('a trace to keep', `test.use({ trace: 'retain-on-failure' });`),
  'a later error': pair('a later error', '', `throw new Error('too');`),
};

let ran: Record<string, Ran>;
beforeAll(async () => {
  const project = createProject({
    'server.js': `import { createServer } from 'node:http';
      createServer((request, response) => response.end()).listen(process.env.PORT, '127.0.0.1');`,
    'playwright.config.js': `import { defineConfig } from 'holdframe';
      export default defineConfig({ use: { app: { command: 'node server.js' } }, projects: [{ name: 'one' }] });`,
    'alone.spec.js': pair('alone'),
    'serial.spec.js': pair('serial', `test.describe.configure({ mode: 'serial' });`),
    ...Object.fromEntries(Object.values(REPLACED).map((spec, index) => [`${index}.spec.js`, spec])),
  });
  const invocation: Invocation = { id: 'workers', command: 'prove', side: 'before', before: { env: { BUG: '1' } } };
  ran = await recordsOf(project, [], { env: { [INVOCATION_ENV]: JSON.stringify(invocation) } });
});

test('under prove, the worker outlives a failed check', () => {
  expect(ran.alone).toMatchObject({ status: 'failed', record: { outcome: 'check-failed' } });
  expect(ran['after alone']).toMatchObject({ status: 'passed', worker: ran.alone!.worker });
});

test.each(Object.keys(REPLACED))('with %s, Playwright replaces it as after any failure', (name) => {
  expect(ran[name]!.record.outcome).toBe('check-failed');
  expect(ran[`after ${name}`]).toMatchObject({ status: 'passed', worker: ran[name]!.worker + 1 });
});

test('a trace that is kept on failure is still kept', () => {
  expect(ran['a trace to keep']!.attachments).toContain('trace');
});

test('a serial group still skips after a failed check', () => {
  expect([ran.serial!.record.outcome, ran['after serial']!.status]).toEqual(['check-failed', 'skipped']);
});
