import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Many of these tests run the real command line and a browser; the time-outs only catch a hang.
  test: { include: ['tests/**/*.test.ts'], testTimeout: 900_000, hookTimeout: 900_000, maxWorkers: 2 },
});
