import { createRequire } from 'node:module';
import { chromium, type Browser, type Page } from '@playwright/test';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { blipsIn } from '../../core/trace/blips.js';
import type { Fact } from '../../core/trace/trace.js';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { createRig } from '../gateway/rig.js';

// Built, and loaded by Node: the test runner would rewrite the functions that travel to the page as text.
const { Tracer } = createRequire(import.meta.url)('../../dist/fixtures/trace/tracer.js');

let browser: Browser;
beforeAll(async () => void (browser = await chromium.launch(findChromium(true))));
afterAll(() => browser.close());

const painted = (page: Page) =>
  page.evaluate('new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))');

async function open(html: string, eager = false) {
  const { gateway, timeline } = await createRig({
    handler: (_, response) => void response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(html),
  });
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const tracer = new Tracer(timeline, { events: () => [] }, eager);
  await tracer.follow(page);
  await page.goto(gateway.url);
  await Promise.all(
    page
      .frames()
      .map((frame) =>
        frame.evaluate('innerWidth > 1 && new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))'),
      ),
  );
  const facts = async () => (await tracer.views('end', false))[0].facts as Fact[];
  return { page, tracer, facts };
}

test('only what a person can see is a fact', async () => {
  const { facts } = await open(`<style>.unread { font-weight: 700 }</style>
    <p>One <b>bold</b><br>line <time>now</time> <button disabled>Edit</button></p>
    <p hidden>none</p><p style="opacity:0">clear</p><p style="visibility:hidden">hidden</p>
    <p role="alert" style="height:1px;overflow:hidden">for screen readers</p>
    <details><summary>More</summary>shut</details>
    <input aria-label="Note" value="draft"><input type="password" value="secret"><label><input type="checkbox" checked>Done</label>
    <section><h2>Today</h2><ul><li class="unread unstyled">Kitchen</li></ul></section>
    <div><template shadowrootmode="open"><p>Shadow <slot></slot></p></template>slotted</div>
    <iframe srcdoc="<p>Framed</p>"></iframe><iframe hidden srcdoc="<p>Unseen</p>"></iframe>`);

  expect(
    (await facts()).map(({ kind, text, of, within }) => [kind, text, of, within].filter(Boolean).join(' | ')),
  ).toEqual([
    'text | Done',
    'text | One bold line',
    'state | disabled | Edit | One',
    'text | Edit | One',
    'text | More',
    'field | draft | Note',
    'state | checked | Done',
    'text | Today',
    'class | unread | Kitchen | Today',
    'text | Kitchen | Today',
    'text | Shadow slotted',
    'url | /',
    'text | Framed',
  ]);
});

test.for([
  [false, []],
  [true, ['Milk']],
] as const)('what is too quick to be painted is seen by a calm run alone (calm: %s)', async ([eager, vanished]) => {
  const { page, tracer, facts } = await open('<p>Milk</p>', eager);
  await page.evaluate(async () => {
    const line = document.querySelector('p')!;
    line.textContent = '';
    await new Promise<void>((go) => queueMicrotask(() => queueMicrotask(go)));
    line.textContent = 'Milk';
  });
  await painted(page);
  await facts();

  expect(blipsIn(tracer.trace()).map(({ fact }) => fact.text)).toEqual(vanished);
});
