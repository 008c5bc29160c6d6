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

const api = path.join(dist, 'fixtures/playwright/api');
const IMPORT = /(^(?:import|export) .* from |\bimport\()['"]@?playwright\/test['"]/gm;
for (const folder of ['fixtures', 'runner']) {
  for (const name of readdirSync(path.join(dist, folder), { recursive: true })) {
    if (!/\.(js|d\.ts)$/.test(name)) continue;
    const file = path.join(dist, folder, name);
    const text = read(file);
    const changed = text.replace(IMPORT, `$1'./${path.relative(path.dirname(file), api)}.js'`);
    if (changed !== text) writeFileSync(file, changed);
  }
}

// The types are the project's own, from whichever of the two packages it has.
const types = ['@playwright/test', 'playwright/test'].map((name) => `// @ts-ignore\nexport * from '${name}';\n`);
writeFileSync(`${api}.d.ts`, types.join(''));
