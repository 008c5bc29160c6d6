import { defineConfig } from '@playwright/test';

const port = Number(process.env.PORT);

export default defineConfig({
  workers: 1,
  use: { baseURL: `http://localhost:${port}`, launchOptions: { executablePath: process.env.BROWSER_PATH } },
  webServer: { command: 'node server.js', port },
});
