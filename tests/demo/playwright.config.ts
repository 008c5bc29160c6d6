import { defineConfig } from 'holdframe';
import root from '../../playwright.config.js';

const app = root.use?.app;
if (typeof app !== 'object' || Array.isArray(app)) throw new Error('The root config has no plain `app`.');
const cwd = '../..';

export default defineConfig({
  testMatch: '*.spec.ts',
  fullyParallel: true,
  timeout: root.timeout,
  projects: [{ name: 'desktop' }],
  use: { app: { ...app, cwd, services: { model: { ...app.services?.model, cwd } } } },
});
