// `node build.js CASE` bundles a library case's server and page once per release, into dist/CASE/VERSION.
import { build } from 'esbuild';
import { libraries } from './libraries.js';

const name = process.argv[2];
const library = new Map(Object.entries(libraries)).get(name ?? '');
if (!library) throw new Error(`Usage: node build.js ${Object.keys(libraries).join('|')}`);

const aliases = Object.entries(library.aliases);

await Promise.all(
  [library.before, library.after].flatMap((version) => {
    const common = {
      bundle: true,
      alias: Object.fromEntries(aliases.map(([real, alias]) => [real, `${alias}-${version}`])),
      define: { 'process.env.LIBRARY': JSON.stringify(`${aliases[0]?.[0]} ${version}`) },
      // tsconfig.json's `paths` lead to type declarations, not to code.
      tsconfigRaw: {},
    };
    const dir = `dist/${name}/${version}`;
    return [
      build({ ...common, entryPoints: [`${name}/server.ts`], outfile: `${dir}/server.cjs`, platform: 'node' }),
      build({
        ...common,
        entryPoints: { client: `${name}/client.ts`, style: 'shared/style.css' },
        outdir: `${dir}/public`,
        format: 'esm',
        // htmx calls eval on purpose.
        logOverride: { 'direct-eval': 'silent' },
      }),
    ];
  }),
);
