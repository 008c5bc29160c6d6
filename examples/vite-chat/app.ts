import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { AppConfig } from 'holdframe';

const bundle = (name: string): string =>
  `node_modules/.bin/esbuild vite-chat/${name}.ts --bundle --platform=node --outfile=dist/vite-chat/${name}.cjs`;

export const app: AppConfig = {
  // Vite serves a copy of the sources, so that a spec can edit one and see hot reload at work.
  async seed({ stateDir }) {
    for (const folder of ['vite-chat/web', 'shared']) {
      await cp(new URL(`../${folder}`, import.meta.url), join(stateDir, folder), { recursive: true });
    }
  },
  command: 'node_modules/.bin/vite "$HOLDFRAME_STATE_DIR/vite-chat/web" --port $PORT --strictPort',
  env: ({ services }) => ({ VITE_API_URL: services.api }),
  services: {
    api: {
      setup: bundle('api'),
      command: 'node dist/vite-chat/api.cjs',
      env: ({ stateDir, services }) => ({
        DATA_DIR: stateDir,
        WEB_ORIGIN: services.app,
        SESSION_SECRET: 'only-for-this-example',
        OPENAI_BASE_URL: `${services.model}/v1`,
        OPENAI_API_KEY: 'unused',
      }),
    },
    model: { setup: bundle('model'), command: 'node dist/vite-chat/model.cjs' },
  },
};
