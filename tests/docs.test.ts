import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { codeBlocks, withoutCodeBlocks } from './support/markdown.js';
import { createProject, ROOT } from './support/project.js';

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((file) => join('docs', file));
const pages = ['README.md', 'CHANGELOG.md', 'demo/README.md', ...docs.filter((file) => file.endsWith('.md'))];
const read = (page) => readFileSync(resolve(ROOT, page), 'utf8');

test('every TypeScript block type-checks against the built package', async () => {
  // Blank lines before each block make the compiler's line numbers those of the page.
  const modules = pages.flatMap((page) =>
    codeBlocks(read(page))
      .filter(({ language }) => language === 'ts' || language === 'typescript')
      .map(({ code, line }) => [`${page}.${line}.ts`, '\n'.repeat(line) + code]),
  );
  expect(modules.length).toBeGreaterThan(0);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: 'ES2023',
    module: 'NodeNext',
    moduleDetection: 'force',
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  };
  const project = createProject({
    ...Object.fromEntries(modules),
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });

  const tsc = await execa(join(ROOT, 'node_modules/.bin/tsc'), { cwd: project.dir, all: true, reject: false });

  expect(tsc.all).toBe('');
  expect(tsc.exitCode).toBe(0);
});

test('every relative link leads to a file, and to a heading if it names one', () => {
  const links = pages.flatMap((page) => linksOf(read(page)).map((target) => ({ page, target })));
  expect(links.length).toBeGreaterThan(0);

  const dead = links.filter(({ page, target }) => {
    const [path, anchor] = target.split('#').map(decodeURIComponent);
    const file = path ? resolve(ROOT, dirname(page), path) : resolve(ROOT, page);
    return !existsSync(file) || (anchor && file.endsWith('.md') && !anchorsOf(read(file)).includes(anchor));
  });

  expect(dead).toEqual([]);
});

function linksOf(markdown) {
  const prose = withoutCodeBlocks(markdown).replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\(([^\s)]+)|\b(?:src|href)="([^"]+)"|^\[.+\]: +(\S+)/gm)]
    .map(([, inline, attribute, reference]) => inline ?? attribute ?? reference)
    .filter((target) => !/^[a-z]+:/.test(target));
}

/** As GitHub makes them. */
function anchorsOf(markdown) {
  return [...withoutCodeBlocks(markdown).matchAll(/^#+ +(.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}
