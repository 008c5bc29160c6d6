// Node runs this before Playwright's main process, and through `execArgv` before each of its workers.
import { isMainThread } from 'node:worker_threads';
import { isWorkerProcess } from '../../fixtures/playwright/common.js';
import { redirectOtherCopies } from '../../fixtures/playwright/redirect.js';
import { EARLIER_ENV, loadEarlier } from './earlier-files.js';

// Whatever a spec or `globalSetup` forks inherits the flag too.
if (isMainThread && (isWorkerProcess() || /[\\/](test|playwright)[\\/]cli\.js$/.test(process.argv[1] ?? ''))) {
  redirectOtherCopies();
  if (process.env[EARLIER_ENV]) loadEarlier();
  if (import.meta.url.endsWith('?plain')) {
    const { findAtLaunch } = await import('../../fixtures/playwright/chromium.js');
    findAtLaunch((await import('@playwright/test')).chromium, {});
  } else {
    // From the bundle, so that it shares its modules with the specs that import 'holdframe'.
    const bundled = new URL('../../fixtures/bundle/join.js', import.meta.url).href;
    const { join } = (await import(bundled)) as typeof import('../../fixtures/join.js');
    join();
  }
}
