// Makes the build independent of the Playwright that a project has installed, and of the name that it has it under.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { ROOT } from './shell.js';

const dist = path.join(ROOT, 'dist');
const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);

// The private copy. As a dependency or a peer, it could replace the project's version or its `playwright` command.
for (const name of ['playwright', 'playwright-core']) {
  const from = path.dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  const to = path.join(dist, 'playwright/node_modules', name);
  if (read(`${from}/package.json`) === read(`${to}/package.json`)) continue;
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true, dereference: true });
}

// Yarn's Plug'n'Play looks into no node_modules, so the copy names its other half by path.
const CORE = /(\brequire(?:\.resolve)?\()['"]playwright-core([^'"]*)['"]/g;
const CHANGED = '\n// Changed by holdframe: playwright-core is required by its path.\n';
change('playwright/node_modules/playwright', (text, pathTo) => {
  const changed = text.replace(CORE, `$1'${pathTo('playwright/node_modules/playwright-core')}$2'`);
  return changed === text ? text : changed + CHANGED;
});

const API = 'fixtures/playwright/api';
const IMPORT = /(^(?:import|export) .* from |\bimport\()['"]@?playwright\/test['"]/gm;
for (const folder of ['fixtures', 'runner']) {
  change(folder, (text, pathTo) => text.replace(IMPORT, `$1'${pathTo(API)}.js'`));
}

// The types are the project's own, from whichever of the two packages it has.
const types = ['@playwright/test', 'playwright/test'].map((name) => `// @ts-ignore\nexport * from '${name}';\n`);
writeFileSync(path.join(dist, `${API}.d.ts`), types.join(''));

/** Edits each script in a folder of the build. `pathTo` leads from that script to another place in the build. */
function change(folder, edit) {
  for (const name of readdirSync(path.join(dist, folder), { recursive: true })) {
    if (!/\.(js|d\.ts)$/.test(name)) continue;
    const file = path.join(dist, folder, name);
    const text = read(file);
    const changed = edit(text, (target) => `./${path.relative(path.dirname(file), path.join(dist, target))}`);
    if (changed !== text) writeFileSync(file, changed);
  }
}
