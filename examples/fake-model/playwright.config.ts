import { defineConfig } from 'holdframe';

export default defineConfig({
  use: {
    app: {
      command: 'node server.js',
      env: ({ services }) => ({ OPENAI_BASE_URL: `${services.model}/v1`, OPENAI_API_KEY: 'unused' }),
      services: {
        model: {
          command: 'llmock --port $PORT --fixtures replies.json --strict --latency 20 --chunk-size 8',
          source: 'working-tree',
        },
      },
    },
  },
});
