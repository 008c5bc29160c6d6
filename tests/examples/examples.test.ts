import { test } from 'vitest';
import { expectLibrariesProven, expectPassed } from './runs.js';

test('prove gives proven for each library bug', () => expectLibrariesProven('desktop'));

test('the Vite project passes, and so does a journey on a buggy release', () =>
  expectPassed(4, ['vite-chat', 'ollama/journey', '--project', 'desktop'], { env: { RELEASE: 'buggy' } }));
