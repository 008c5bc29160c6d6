// What `npm test` leaves out of the demo's and the examples' runs.
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { DEFECTS } from '../demo/defects.js';
import { expectDemoProven, expectPlainUsePasses, playwright } from '../demo/runs.js';
import { expectLibrariesProven, expectPassed } from '../examples/runs.js';
import { ROOT } from '../support/project.js';

test.for(['desktop', 'phone'])('the demo is proven at the %s width', (project) => expectDemoProven(project));

test.for(['desktop', 'phone'])('the libraries are proven at the %s width', (project) => expectLibrariesProven(project));

test('plain use passes with every defect', () => expectPlainUsePasses(DEFECTS));

test("the demo's journeys pass at both widths", async () => {
  const { exitCode, all } = await playwright(['journeys', 'crash']);
  expect(exitCode, all).toBe(0);
});

test("all the demo's specs pass headed", async () => {
  const { exitCode, all } = await execa('node', ['scripts/headed.js'], { cwd: ROOT, all: true, reject: false });
  expect(exitCode, all).toBe(0);
});

test('the Vite project passes at the phone width', () => expectPassed(3, ['vite-chat', '--project', 'phone']));

test("the libraries' journeys pass on the fixed releases", () => expectPassed(6, ['journey', '--project', 'desktop']));

// Nothing but the machine's speed keeps the other two out of their races.
test("four libraries' journeys pass on the buggy releases", () =>
  expectPassed(4, ['journey', '--project', 'desktop', '--grep-invert', 'trpc|turbo'], { env: { RELEASE: 'buggy' } }));

test.for(['tasks', 'auction', 'shop'])('the noisy %s app passes its own suite', (name) =>
  expectPassed(2, [], { cwd: `noisy/${name}`, env: { BROWSER_PATH: findChromium(true)?.executablePath } }),
);
