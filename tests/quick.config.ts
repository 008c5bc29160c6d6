import { defineConfig } from 'vitest/config';

// For the edit loop: the tests that start no Playwright run.
export default defineConfig({
  test: {
    include: [
      'tests/{gateway,framing,verdicts,report}/*.test.ts',
      'tests/backend/{cache,config,copies,packages,revisions,turns}.test.ts',
      'tests/evidence/{door,scrub,secrets}.test.ts',
      'tests/core/*.test.ts',
      'tests/explore/{kept-test,search}.test.ts',
      'tests/cause/{cause,locate}.test.ts',
      'tests/reproduce/logic.test.ts',
      'tests/docs.test.ts',
    ],
    testTimeout: 120_000,
    maxWorkers: 2,
  },
});
