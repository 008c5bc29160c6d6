import type { Guess } from './project.js';

/** Where the specs go, and how they are told from other tests. */
export interface Layout {
  config: string;
  testDir: string;
  suffix: '.spec.ts' | '.race.ts';
}

export function configText({ testDir, suffix }: Layout, guess: Guess, before: string | undefined): string {
  const { command, portFlag, setup, slow } = guess;
  const lines = [
    `import { defineConfig } from 'holdframe';`,
    ``,
    `export default defineConfig({`,
    `  testDir: ${literal(testDir)},`,
    suffix !== '.spec.ts' && `  testMatch: '**/*${suffix}',`,
    slow &&
      `  // Each further worker would start a development server of its own, in a copy.\n  workers: 1,\n  timeout: 120_000,`,
    `  use: {`,
    `    app: {`,
    setup && `      // Runs once for each revision.\n      setup: ${literal(setup)},`,
    `      // It gets a free port in PORT, and an empty folder for its data in HOLDFRAME_STATE_DIR.`,
    `      command: ${portFlag ? `({ port }) => \`${command} ${portFlag}\${port}\`` : literal(command)},`,
    slow && `      // One server for all tests, since it is slow to start.\n      scope: 'worker',`,
    slow && `      ready: '/',\n      readyTimeoutMs: 120_000,`,
    `    },`,
    `    // The revision with the bug: a git ref, or a folder. \`--before\` overrides it.`,
    before ? `    revisions: { before: ${literal(before)} },` : `    // revisions: { before: 'main' },`,
    `  },`,
    `});`,
  ];
  return `${lines.filter((line) => typeof line === 'string').join('\n')}\n`;
}

function literal(text: string): string {
  return /['\\]/.test(text) ? JSON.stringify(text) : `'${text}'`;
}

/** `before` is for a spec whose config has no revisions, and `home` for one whose config has no `baseURL`. */
export const firstSpec = ({
  before,
  home = '/',
}: { before?: string; home?: string } = {}): string => `import { expect, test } from 'holdframe';
${before ? `\n// The revision with the bug: a git ref, or a folder. \`--before\` overrides it.\ntest.use({ revisions: { before: ${literal(before)} } });\n` : ''}
// This spec shows that holdframe can start your app and hold its traffic. It should pass on both revisions, which is
// what @guard says. Take the tag off when you make it reproduce a bug.
test('the page opens after its response was held @guard', async ({ page, gateway, evidence }) => {
  // 1. Arm a barrier. For a stream, try gateway.holdTerminal('/api/stream') or gateway.holdFrame({ url, event }).
  const held = gateway.holdResponse({ url: '/' });

  // 2. Use the app until the barrier holds something.
  const opening = page.goto(${literal(home)});
  await held.reached();

  // 3. Make the other half of the race happen here: a click, backend.restart(), tab.freeze(). Then release.
  await held.release();
  const response = await opening;

  // 4. Say what must be true. Only a failed check counts as a reproduction.
  await evidence.shot('released');
  await evidence.check('there is no server error', () => expect(response?.status()).toBeLessThan(500));
});
`;
