import { defineConfig } from 'holdframe';
import { demoApp } from './specs/app.js';

export default defineConfig({ testDir: 'specs', fullyParallel: true, timeout: 60_000, use: { app: demoApp() } });
