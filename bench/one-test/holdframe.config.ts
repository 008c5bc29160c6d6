import { defineConfig } from 'holdframe';

export default defineConfig({
  testMatch: 'holdframe.spec.ts',
  projects: [{ name: 'desktop' }],
  use: { app: { command: 'node server.js' } },
});
