import { defineConfig } from 'holdframe';

export default defineConfig({
  testDir: 'specs',
  fullyParallel: true,
  timeout: 60_000,
  use: {
    app: {
      setup: 'node demo/build.js',
      command: 'node demo/dist/server.cjs',
      ready: /listening/,
      env: ({ stateDir, services }) => ({ DATA_DIR: stateDir, MODEL_URL: services.model }),
      services: { model: { command: 'node demo/dist/model.cjs', ready: /listening/ } },
    },
  },
});
