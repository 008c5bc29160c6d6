import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { transformSync } from 'esbuild';
import { afterAll, expect, test } from 'vitest';
import { locatorOf, offsetIn, type Script } from '../../fixtures/source/locate.js';
import { ProjectFiles } from '../../fixtures/source/project-files.js';

const SOURCE = 'export function save(draft: string) {\n  const sent = draft.trim();\n  return fetch(sent);\n}\n';
const INLINE = 'let a;\nfetch(a);';
const FILES = {
  'src/save.ts': SOURCE,
  'old/save.ts': '',
  'public/plain.js': INLINE,
  'page.html': `\n\n<script>\n${INLINE}`,
};

const dir = mkdtempSync(join(tmpdir(), 'holdframe-locate-'));
for (const [file, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(dir, file)), { recursive: true });
  writeFileSync(join(dir, file), text);
}
afterAll(() => rmSync(dir, { recursive: true }));

const url = 'http://localhost/assets/app.js';
const build = (sourcefile: string, sourcemap: 'inline' | 'external') =>
  transformSync(SOURCE, { loader: 'ts', minify: true, sourcemap, sourcefile });

async function fetchIn(script: Script, map = '', asked: string[] = []) {
  const locate = await locatorOf(script, await ProjectFiles.open(dir), async (one) => (asked.push(one), map));
  const found = locate(script.text.indexOf('fetch'));
  return found && `${found.file}:${found.line}`;
}

test.each([
  '../../src/save.ts',
  'webpack://_N_E/./src/save.ts?1a2b',
  'turbopack:///[project]/src/save.ts',
  'file:///elsewhere/copy/src/save.ts',
  '/@fs/elsewhere/src/save.ts',
  'save.ts',
])('a map that says %s names the file of the project', async (name) => {
  expect(await fetchIn({ url, text: build(name, 'inline').code })).toBe('src/save.ts:3');
});

test('a map is loaded from the origin of its script, and from no other', async () => {
  const { code: text, map } = build('../src/save.ts', 'external');
  const asked: string[] = [];
  expect(await fetchIn({ url, text, sourceMapURL: 'app.js.map' }, map, asked)).toBe('src/save.ts:3');
  expect(await fetchIn({ url, text, sourceMapURL: 'http://localhost:1/app.js.map' }, map, asked)).toBe(
    '/assets/app.js:1',
  );
  expect(asked).toEqual([`${url}.map`]);
});

test('a library has no lines', async () => {
  expect(await fetchIn({ url, text: build('../node_modules/a/src/save.ts', 'inline').code })).toBeUndefined();
});

test('with no map that can be read, a file of the project is named only if it has the same text', async () => {
  const plain = 'http://localhost/plain.js?v=1';
  expect(await fetchIn({ url: plain, text: INLINE, sourceMapURL: 'a.map' }, '<html>')).toBe('public/plain.js:2');
  expect(await fetchIn({ url: plain, text: `// built\n${INLINE}` })).toBe('/plain.js:3');
});

test('an inline script has the lines of its file, or else of its document', async () => {
  const script = { url: 'http://localhost/cart', text: `\n${INLINE}`, startLine: 7, startColumn: 8 };
  expect(await fetchIn(script)).toBe('page.html:5');
  expect(await fetchIn({ ...script, text: '\nfetch(1)' })).toBe('/cart:9');
  expect([offsetIn(script, 9, 0), offsetIn(script, 3, 0)]).toEqual([8, undefined]);
});
