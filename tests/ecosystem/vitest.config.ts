import { defineConfig } from 'vitest/config';

// These install and run whole frameworks. The time-outs only catch a hang.
export default defineConfig({
  test: { include: ['tests/ecosystem/**/*.test.ts'], testTimeout: 900_000, hookTimeout: 900_000, maxWorkers: 2 },
});
