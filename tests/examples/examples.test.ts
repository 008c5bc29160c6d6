import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { examples, expectLibrariesProven, expectPassed } from './runs.js';

test('prove gives proven for each library bug', () => expectLibrariesProven('desktop', ['--no-recording']));

test('the Vite project passes, and so does a journey on a buggy release', () =>
  expectPassed(4, ['vite-chat', 'ollama/journey', '--project', 'desktop'], { env: { RELEASE: 'buggy' } }));

test('the guide to a fake model shows the config of its example', () => {
  expect(examples.read('../docs/explore.md')).toContain(examples.read('fake-model/playwright.config.ts'));
});

test("a search of an app that calls OpenAI gets the fake model's answers", async () => {
  const scratch = createProject({});
  const args = ['explore', '--budget', '2', '--allow-partial', '--oracles', 'ending', '--out', scratch.path('out')];
  const { exitCode, all } = await examples.holdframe(args, { cwd: 'fake-model' });
  expect(exitCode, all).toBe(0);
  expect(JSON.parse(scratch.read('out/findings.json'))).toMatchObject({ runs: 2, findings: [] });
});
