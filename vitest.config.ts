import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['tests/ecosystem/**', '**/node_modules/**'],
    // Many of these tests run the real command line and a browser; the time-outs only catch a hang.
    testTimeout: 900_000,
    hookTimeout: 900_000,
    maxWorkers: 2,
  },
});
