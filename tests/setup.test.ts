import { expect, test } from 'vitest';
import { provide } from '../scripts/system.js';

/** A machine with nothing on it. `gives` is what each kind of command would install there. */
function machine(facts: object, gives: Record<string, string[]>, present: string[] = []) {
  const installed = new Set(present);
  const commands: string[] = [];
  return {
    linux: true,
    commands,
    hasBrowser: (headless: boolean) => installed.has('chromium') || (headless && installed.has('shell')),
    hasFont: () => installed.has('font'),
    has: (program: string) => installed.has(program),
    run(command: string) {
      commands.push(command);
      for (const [kind, names] of Object.entries(gives)) {
        if (command.includes(kind)) names.forEach((name) => installed.add(name));
      }
    },
    ...facts,
  };
}

test('a browser that is already there is used', () => {
  const here = machine({ debian: true, root: true }, {}, ['chromium', 'font']);
  expect([provide(here, { tests: false }), here.commands]).toEqual([[], []]);
});

test('root on Debian gets the headless shell and a font', () => {
  const here = machine({ debian: true, root: true }, { 'apt-get install': ['shell', 'font'] });
  expect(provide(here, { tests: false })).toEqual([]);
  expect(here.commands.at(-1)).toMatch(/apt-get install .* chromium-headless-shell fonts-dejavu-core$/);
});

test("anyone else gets Playwright's download", () => {
  const here = machine({ debian: true, root: false }, { 'playwright install': ['shell'] });
  expect(provide(here, { tests: false })).toEqual([]);
  expect(here.commands).toEqual(['npx playwright install --only-shell chromium']);
});

test('what cannot be installed is left as a command to run', () => {
  const present = ['shell', 'font', 'git', 'python3', 'openssl', 'ps', 'jq'];
  expect(provide(machine({ debian: true, root: false }, {}, present), { tests: true })).toEqual([
    'sudo apt-get update && sudo apt-get install -y --no-install-recommends chromium xvfb xauth',
  ]);
  expect(provide(machine({ linux: false }, {}), { tests: false })).toEqual([
    'npx playwright install --with-deps --only-shell chromium',
  ]);
});

test('the ecosystem tests get Firefox too', () => {
  const present = ['chromium', 'font', 'git', 'python3', 'openssl', 'ps', 'jq', 'xvfb-run', 'xauth'];
  expect(provide(machine({ debian: true, root: false }, {}, present), { tests: true, ecosystem: true })).toEqual([
    'sudo apt-get update && sudo apt-get install -y --no-install-recommends firefox-esr',
  ]);
});
