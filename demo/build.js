import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const common = { absWorkingDir: import.meta.dirname, bundle: true, write: false, logLevel: 'warning' };

const results = await Promise.all([
  build({
    ...common,
    entryPoints: { app: 'client/main.tsx', style: 'client/styles/index.css', index: 'client/index.html' },
    outdir: 'dist/public',
    loader: { '.html': 'copy' },
    minify: true,
    sourcemap: true,
  }),
  // Bundled, because every test starts them afresh and one file loads faster than express's hundred.
  build({
    ...common,
    entryPoints: { server: 'server/main.ts', model: 'model/main.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    platform: 'node',
  }),
]);

// Another run may be serving these files, so each is replaced in one step, and only if it changed.
for (const { path: file, contents } of results.flatMap(({ outputFiles }) => outputFiles)) {
  if (existsSync(file) && readFileSync(file).equals(contents)) continue;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}`, contents);
  renameSync(`${file}.${process.pid}`, file);
}
