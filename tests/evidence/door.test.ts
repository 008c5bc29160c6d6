import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { known } from '../../runner/door.js';
import { replaceOutput } from '../../runner/output/folder.js';
import { slug } from '../../runner/output/paths.js';
import { html } from '../../runner/report/html.js';
import { codeBlock, gfm, link } from '../../runner/report/markdown.js';
import { page } from '../../runner/report/page.js';
import { createProject } from '../support/project.js';
import { awkwardSecret } from './spellings.js';

const project = createProject({});

/** One text in each kind of file, as a writer that scrubs nothing leaves it. */
function filesWith(text: string): Record<string, string> {
  const data = { saw: text, list: [text], atMs: 123456 };
  return {
    'a.json': `${JSON.stringify(data, null, 2)}\n`,
    'a.html': page(text, html`<p title="${text}" data-replay="${JSON.stringify(data)}">${text}</p>`),
    'a.md': `${gfm`| **${text}** | ${link('a', 'a.png', 'https://example.test/?sig=signed')} |`.source}\n${codeBlock('', text).source}`,
    'a.spec.ts': `// ${text}\n`,
  };
}

async function published(files: Record<string, string>): Promise<Record<string, string>> {
  await replaceOutput(project.path('out'), async (dir) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  });
  return Object.fromEntries(Object.keys(files).map((name) => [name, project.read(`out/${name}`)]));
}

test('each kind of file is published as if it had been written without the secret', async () => {
  const forms: ((secret: string) => [shown: string, clean: string])[] = [
    (secret) => [secret, '[redacted]'],
    (secret) => [encodeURIComponent(secret), '[redacted]'],
    (secret) => [JSON.stringify(secret), '"[redacted]"'],
    (secret) => [`${secret.slice(0, 10)}…`, '[redacted]…'],
    (secret) => [`…${secret.slice(-10)}`, '…[redacted]'],
  ];
  const property = fc.asyncProperty(awkwardSecret, fc.constantFrom(...forms), async (secret, form) => {
    known.learn({ values: [secret] });
    const [shown, clean] = form(secret).map((text) => `It <saw> “${text}” at /a?name=agenda.txt & more`);
    expect(await published(filesWith(shown!))).toEqual(filesWith(clean!));
    expect(slug(`as ${secret}`)).toBe('as-redacted');
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a secret that is spelled like holdframe's own words breaks no file", async () => {
  known.learn({ values: ['passed', 'timeline', 'dialog', '123456'] });
  const files = {
    'results.json': JSON.stringify({ outcome: 'passed', timeline: 'a-timeline.json', atMs: 123456 }),
    'a-timeline.json': '{}',
    'report.html': page('Results', html`<div class="timeline"></div>`),
  };
  expect(await published(files)).toEqual(files);
});
