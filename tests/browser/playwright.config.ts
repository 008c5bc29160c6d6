import { defineConfig } from 'holdframe';

// Each spec brings its own tiny server through `test.use({ app })`.
export default defineConfig({
  testDir: '.',
  testMatch: '**/*.spec.ts',
  outputDir: '../../test-results/browser',
  forbidOnly: true,
  reporter: 'list',
  timeout: 60_000,
  projects: [{ name: 'desktop', use: { viewport: { width: 800, height: 600 } } }],
});
