import { defineConfig } from '@playwright/test';

const url = 'http://localhost:4102';

export default defineConfig({
  use: { baseURL: url, launchOptions: { executablePath: process.env.BROWSER_PATH } },
  webServer: { command: 'node server.js', url },
});
