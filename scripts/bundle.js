// Joins what a spec imports into a few files. Playwright's loader costs each process a round trip for every import,
// which for some 150 small modules takes longer than starting the app.
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { ROOT } from './shell.js';

// As deep as the modules that find the package's root from their own place.
const outdir = `${ROOT}dist/fixtures/bundle`;

rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: ROOT,
  entryPoints: ['dist/fixtures/index.js', 'dist/fixtures/join.js'],
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
  logLevel: 'warning',
});

// For `require`. Outside node_modules, as a linked holdframe is, Playwright turns a required .js or .mjs file into
// CommonJS, which has no `import.meta`. It leaves other endings alone, and Node tells ESM by its syntax.
writeFileSync(`${outdir}/required.esm`, "export * from './index.js';\n");
