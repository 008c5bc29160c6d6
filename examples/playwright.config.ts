import { defineConfig } from 'holdframe';

// Every case is an app of its own, so each spec names its app and its revisions with `test.use`.
export default defineConfig({ testDir: '.', testIgnore: ['noisy/**', 'fake-model/**'] });
