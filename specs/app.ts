import type { AppConfig } from 'holdframe';

/** How to run the demo. `cwd` leads from a config's folder to the repository's root. */
export function demoApp(cwd = '.'): AppConfig {
  return {
    cwd,
    setup: 'node demo/build.js',
    command: 'node demo/dist/server.cjs',
    ready: /listening/,
    env: ({ stateDir, services }) => ({ DATA_DIR: stateDir, MODEL_URL: services.model }),
    services: { model: { cwd, command: 'node demo/dist/model.cjs', ready: /listening/ } },
  };
}
