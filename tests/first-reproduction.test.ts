import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { codeBlocks } from './support/markdown.js';
import { Project, ROOT } from './support/project.js';

const env = {
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GITHUB_STEP_SUMMARY: undefined,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

test('following the first reproduction, block by block, ends in proof.png', async () => {
  const home = mkdtempSync(join(tmpdir(), 'holdframe-test-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  mkdirSync(join(home, 'holdframe'));
  // Without scripts, so that dist/ is not rebuilt under the other tests.
  await execa('npm', ['pack', '--ignore-scripts', '--pack-destination', join(home, 'holdframe')], { cwd: ROOT });
  const chat = new Project(join(home, 'chat'));

  const blocks = codeBlocks(readFileSync(join(ROOT, 'docs/first-reproduction.md'), 'utf8'));
  let printed = '';
  for (const [index, { language, code, before }] of blocks.entries()) {
    if (language === 'sh') {
      printed = (await execa('sh', ['-ec', code], { cwd: index === 0 ? home : chat.dir, env })).stdout;
      continue;
    }
    // What the last command printed.
    if (language === 'text') {
      for (const part of code.trim().split('…')) expect(printed).toContain(part);
      continue;
    }
    // A block belongs to the file that the text last named.
    const file = [...before.matchAll(/`([\w/.]+\.(?:js|ts|html))`/g)].at(-1)![1];
    writeFileSync(chat.path(file), language === 'diff' ? patched(chat.read(file), code) : code);
  }

  expect(chat.has(/^Proof: (.*proof\.png)$/m.exec(printed)![1])).toBe(true);
  const { scenarios } = chat.results();
  expect(scenarios.map(({ project, verdict }) => [project, verdict])).toEqual([
    ['desktop', 'proven'],
    ['phone', 'proven'],
  ]);
  expect(scenarios.flatMap(({ warnings }) => warnings ?? [])).toEqual([]);
  const text = chat.read('artifacts/latest/report.html').replace(/<[^>]*>/g, '');
  expect(text).toMatch(/GET \/api\/history\s+was overtaken by [^.]*\/api\/reply/);
});

function patched(text, diff) {
  const [removed, added] = diff.split('\n').map((line) => line.slice(1));
  expect(text).toContain(removed);
  return text.replace(removed, added);
}
