import { defineConfig } from '@playwright/test';

const url = 'http://localhost:4102';

export default defineConfig({ use: { baseURL: url }, webServer: { command: 'node server.js', url } });
