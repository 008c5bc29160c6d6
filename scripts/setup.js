// Takes a bare clone to where it can run: packages, the build, a browser. With --tests, also what the tests need,
// and with --ecosystem what the ecosystem tests need as well.
// It runs before anything is installed, so it is plain JavaScript that imports no package.
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { installPackages } from './packages.js';
import { fail, has, ROOT, run } from './shell.js';
import { provide, thisMachine } from './system.js';

const ACTIONLINT_MODULE = 'github.com/rhysd/actionlint/cmd/actionlint@v1.7.7';
const ecosystem = process.argv.includes('--ecosystem');
const tests = ecosystem || process.argv.includes('--tests');

if (!process.features.require_module) {
  fail(`holdframe needs Node 20.19, 22.12 or later, and this is ${process.version}.`);
}

installPackages(ROOT);
if (!run('npm run --silent build')) fail('The build failed. Its errors are above.');
if (tests) for (const folder of ['examples', 'tests/framing']) installPackages(path.join(ROOT, folder));

const { findChromium } = await import('../dist/fixtures/playwright/chromium.js');
try {
  const commands = provide(thisMachine(findChromium), { tests, ecosystem });
  if (commands.length > 0) {
    fail(
      `Not everything could be installed. Run this, then try again:\n  ${commands.join('\n  ')}\n` +
        'To use a Chromium or Chrome that you have, set HOLDFRAME_BROWSER to its path.',
    );
  }
} catch (error) {
  fail(error.message);
}
if (tests) installActionlint();

/** It goes into node_modules/.bin, which npm puts on PATH. */
function installActionlint() {
  const link = path.join(ROOT, 'node_modules/.bin/actionlint');
  if (existsSync(link) || has('actionlint')) return;
  if (has('micromamba') && run('micromamba create -qy -p "$PWD/node_modules/.actionlint" -c conda-forge actionlint')) {
    rmSync(link, { force: true });
    symlinkSync('../.actionlint/bin/actionlint', link);
  } else if (!has('go') || !run(`GOBIN="$PWD/node_modules/.bin" go install ${ACTIONLINT_MODULE}`)) {
    fail('The tests need actionlint. Put it on your PATH, or install micromamba or Go, and try again.');
  }
}
