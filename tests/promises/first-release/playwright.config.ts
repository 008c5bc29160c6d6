import { writeFile } from 'node:fs/promises';
import { defineConfig, type AppConfig, type HoldframeConfig } from 'holdframe';

const app: AppConfig = {
  command: ({ port }) => `node server.js ${port}`,
  cwd: '.',
  setup: 'node --version',
  ready: '/health',
  scope: 'test',
  env: ({ stateDir, url, services }) => ({ DATA: stateDir, SELF: url, MODEL: services.model, UNSET: undefined }),
  seed: ({ stateDir }) => writeFile(`${stateDir}/note`, 'seeded'),
  services: { model: { command: 'node server.js $PORT', ready: /listening/, source: 'working-tree' } },
  setupTimeoutMs: 60_000,
  readyTimeoutMs: 60_000,
  stopTimeoutMs: 5000,
};

const config: HoldframeConfig = {
  timeout: 60_000,
  outputDir: 'test-results',
  use: { app, httpCache: false, redact: ['hunter2', /sk-\w+/] },
};

export default defineConfig(config);
