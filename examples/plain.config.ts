// The libraries' plain specs, which know nothing of holdframe. Each library is a project.
import { defineConfig } from 'holdframe';
import { libraries } from './libraries.js';
import { oneRelease, type Case } from './shared/cases.js';

export default defineConfig({
  testMatch: '*.e2e.ts',
  projects: Object.keys(libraries).map((name) => ({ name, testDir: name, use: oneRelease(name as Case) })),
});
