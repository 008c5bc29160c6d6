import { join } from 'node:path';
import { bare, shell } from '../support/packed.js';
import { ROOT, type Project } from '../support/project.js';
import { REPRODUCTION, server } from './app.js';

/** Has `install` put holdframe into a project with a bug, then type-checks it and proves its fix. Returns the scenarios. */
export async function proveInstalled(type: 'commonjs' | 'module', install: (project: Project) => Promise<unknown>) {
  const commonjs = type === 'commonjs';
  const point = commonjs ? "require('holdframe/point');" : "import 'holdframe/point';";
  const project = bare({
    'package.json': JSON.stringify({ private: true, type }),
    'server.js': point + server({ buggy: true, commonjs }),
    'playwright.config.ts': `
      import { defineConfig, type AppConfig } from 'holdframe';
      const app: AppConfig = { command: 'node server.js' };
      export default defineConfig({ workers: 1, use: { app } });`,
    'race.spec.ts': `
      import { expect, test } from 'holdframe';
      test('keeps the last word', async ({ page, gateway, evidence }) => { ${REPRODUCTION} });`,
    'tsconfig.json':
      '{ "compilerOptions": { "module": "nodenext", "strict": true, "noEmit": true, "types": ["node"] } }',
  });
  await install(project);
  project.git('init', '--initial-branch=main');
  project.commit('Start');
  project.write({ 'server.js': point + server({ buggy: false, commonjs }) });

  await shell(project, join(ROOT, 'node_modules/.bin/tsc'));
  await shell(project, 'npx', '--no', 'holdframe', 'prove', '--before=main', '--repeat=1', '--project=phone');
  return project.results().scenarios;
}
