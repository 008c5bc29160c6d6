import { defineConfig } from 'holdframe';
import { demoApp } from '../../specs/app.js';
import { OVERFIXES } from './defects.js';

export default defineConfig({
  fullyParallel: true,
  timeout: 60_000,
  use: { app: demoApp('../..') },
  projects: [
    { name: 'defects', testMatch: '*.spec.ts' },
    ...OVERFIXES.map((name) => ({
      name: `overfix ${name}`,
      testDir: `../../specs/${name}`,
      testMatch: 'guard.spec.ts',
      use: { revisions: { after: { patch: `../../demo/overfixes/${name}.patch` } } },
    })),
  ],
});
