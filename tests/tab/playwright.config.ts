import { defineConfig } from 'holdframe';
import { findChromium } from '../../dist/fixtures/playwright/chromium.js';

const trace = { mode: 'on', screenshots: true, snapshots: { dom: true, aria: true, screen: true } } as const;

export default defineConfig({
  testDir: '../browser/tab',
  testMatch: ['lifecycle.spec.ts', 'watch-targets.spec.ts'],
  workers: 1,
  reporter: 'list',
  timeout: 60_000,
  use: { viewport: { width: 800, height: 600 } },
  projects: [
    {
      name: 'recorded',
      grep: /timers stop|any order|refuses screenshots|end frozen/,
      use: { trace, screenshot: 'on' },
    },
    // The whole browser without a window, where the default is the headless shell.
    {
      name: 'full',
      grep: /another tab|second tab|does not undo|shot of a hidden|another site/,
      use: { channel: 'chromium', launchOptions: findChromium(false) },
    },
    { name: 'headed', grep: /timers stop|another tab|any order/, use: { headless: false } },
  ],
});
