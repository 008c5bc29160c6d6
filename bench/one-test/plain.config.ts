import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: 'plain.spec.ts',
  use: { launchOptions: { executablePath: process.env.BROWSER_PATH } },
  webServer: { command: 'node server.js', port: Number(process.env.PORT) },
});
