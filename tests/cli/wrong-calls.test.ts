import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { config, proven, spec, tiny } from './tiny.js';

const project = createProject(
  tiny(proven('fixed'), {
    'playwright.config.js': config(''),
    'only.spec.js': spec(`test.only('alone', () => {});`),
    'typo.spec.js': spec('test(;'),
    'misspelt.spec.js': spec(`test.use({ redacts: ['a'] }); test('leaks', () => {});`),
    'key.config.js': config('revisions: { befor: "main" }'),
    'beside.config.js': 'export default { redact: ["a"] };',
    'throws.config.js': 'export default defineConfg({});',
    'wrong.config.js': 'export default { timeout: "long" };',
  }),
  { git: true },
);

test.for<[string, RegExp]>([
  ['prove --befor main', /unknown option.*Did you mean --before/s],
  ['prove --repeat 0', /--repeat.*whole number from 1/],
  ['prove --shard 3/2', /--shard.*CURRENT\/TOTAL/],
  ['prove --before=', /--before.*Is a variable unset/],
  ['prove --grep (', /--grep.*backslash/],
  ['prove --config nope.ts', /--config nope\.ts does not exist/],
  ['prove --headed', /need a display.*xvfb-run/s],
  ['prove --pause', /need a display/],
  ['prove nothing-like-it --before main', /No spec found/],
  ['prove a.spec --project tablet --before main', /"tablet" not found\. The config has: small\./],
  ['explore --project smal', /Did you mean "small"\?/],
  ['prove -c key.config.js', /holdframe: Unknown key `befor` in revisions\. Did you mean `before`\?/],
  ['prove -c beside.config.js', /`redact` has no effect where it is/],
  ['prove -c throws.config.js', /could not be loaded: defineConfg is not defined.*throws\.config\.js:1/],
  ['prove -c wrong.config.js', /config\.timeout must be/],
  ['prove misspelt --before main', /Unknown option `redacts` in `use`\. Did you mean `redact`\?/],
  ['prove a.spec --repeat 1', /No spec has a before revision.*--before main/],
  ['prove only --before main', /Remove `\.only`/],
  ['prove typo --before main', /could not be loaded.*typo\.spec\.js/s],
  ['prove a.spec --before nope', /nope/],
  ['merge', /missing required argument/],
  ['proove', /Did you mean prove/],
])('`%s` exits 2, and writes nothing', async ([args, message]) => {
  if (/headed|pause/.test(args) && process.platform !== 'linux') return;
  const run = await project.holdframe(args.split(' '), { env: { DISPLAY: undefined, WAYLAND_DISPLAY: undefined } });

  expect(run.all).toMatch(message);
  expect(run.all.match(/^ +at .*/gm)?.length ?? 0).toBeLessThan(2);
  expect(run.exitCode).toBe(2);
  expect(project.has('artifacts')).toBe(false);
});

test.for(['prove', 'explore', 'explore -c web'])(
  '`%s` with no config loads no test, and names the configs',
  async (args) => {
    const monorepo = createProject({
      'unit.test.js': `import { writeFileSync } from 'node:fs'; writeFileSync('ran', '');`,
      'apps/shop/playwright.config.ts': '',
      'web/e2e.config.js': `import '@playwright/test';`,
      'web/vite.config.js': '',
    });
    const run = await monorepo.holdframe(args.split(' '));

    expect(run.all.match(/--config \S+/g)?.sort()).toEqual([
      '--config apps/shop/playwright.config.ts',
      '--config web/e2e.config.js',
    ]);
    expect([run.exitCode, monorepo.has('ran')]).toEqual([2, false]);
  },
);

test.for(['', 'prove', 'merge', 'explore'])('`%s --help` has examples', async (command) => {
  const run = await project.holdframe([command, '--help'].filter(Boolean));

  expect(run.exitCode).toBe(0);
  expect(run.stdout).toMatch(new RegExp(`Examples?:\\n(.*\\n)* +holdframe ${command}`));
});
