import { createRequire } from 'node:module';
import { chromium, type Browser, type Page } from '@playwright/test';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../fixtures/app/chromium.js';
import { replay } from '../../fixtures/oracles/frames.js';
import { calibrate, judge, type Calibration } from '../../fixtures/oracles/index.js';
import type { FaultSpan, Observation } from '../../fixtures/oracles/observation.js';
import { createRig } from '../gateway/rig.js';

// Built, and loaded by Node: the test runner would rewrite the functions that travel to the page as text.
const { Observer } = createRequire(import.meta.url)('../../dist/fixtures/oracles/observer.js');

let browser: Browser;
beforeAll(async () => void (browser = await chromium.launch(findChromium(true))));
afterAll(() => browser.close());

const DELAY: FaultSpan = { action: 'delay', harsh: false, fromMs: 0, toMs: 1 };

async function observe(html: string, act: (page: Page) => Promise<unknown> = async () => {}, expected?: Calibration) {
  const { gateway, listeners, timeline, calls } = await createRig({
    handler({ method, url }, response) {
      const status = url === '/broken' ? 500 : 200;
      response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(method === 'GET' ? html : 'ok');
    },
  });
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const observer = new Observer({ timeline, recordedUntilMs: Infinity });
  await observer.follow(page);
  await page.goto(gateway.url);
  await frames(page);
  await act(page);
  const scrub = (text: string) => text.replaceAll('hunter2', '[redacted]');
  const facts = { faults: [DELAY], journal: listeners.session.journal, scrub };
  await observer.finish({
    settle: async () => {},
    reload: true,
    patient: false,
    facts,
    expected: expected ?? calibrate([]),
  });
  return Object.assign(observer.observation(facts) as Observation, { calls });
}

const frames = (page: Page) =>
  page.evaluate('new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))');
const endOf = (run: Observation) => run.tabs[0]!.end!.map(({ kind, text }) => `${kind}: ${text}`);

test('reads what a user can see, by kind', async () => {
  const run = await observe(`<style>@keyframes turn { to { rotate: 1turn } }</style>
    <p>One <b>bold</b><br>line <time>now</time> <button>Edit</button></p>
    <p hidden>none</p><p style="opacity:0">clear</p><p style="visibility:hidden">hidden</p>
    <p role="alert" style="height:1px;overflow:hidden">for screen readers</p>
    <details><summary>More</summary>shut</details>
    <p role="status">Saved</p><div class="toast"><p>Hello</p></div><p class="form-error">No</p>
    <i style="display:block;height:9px;animation:turn 1s infinite"></i><button disabled>Send</button>
    <input value="draft"><input type="password" value="secret"><label><input type="checkbox" checked>Done</label>
    <div><template shadowrootmode="open"><p>Shadow <slot></slot></p></template>slotted</div>
    <iframe srcdoc="<p>Framed hunter2</p>"></iframe>`);
  expect(endOf(run)).toEqual([
    'text: Done',
    'text: One bold line',
    'control: Edit',
    'control: More',
    'status: Saved',
    'status: Hello',
    'alert: No',
    'busy: ',
    'busy: Send',
    'control: Send',
    'field: draft',
    'field: ☑ Done',
    'text: Shadow slotted',
    'text: Framed [redacted]',
  ]);
  expect(run.tabs[0]!.end![1]).toMatchObject({ place: 'body>p', box: { x: 8 } });
  expect(JSON.stringify(run.tabs)).not.toMatch(/secret|hunter2/);
});

test('sees a change that lasts for one frame, and none that is undone before the paint', async () => {
  const html = `<p id="p">An answer that stays</p><script>
    const frame = () => new Promise(requestAnimationFrame);
    async function blink(painted) {
      await new Promise((go) => setTimeout(go, 600));
      await frame();
      p.hidden = true;
      await (painted ? frame() : null);
      p.hidden = false;
    }</script>`;
  const calibration = calibrate([await observe(html)]);
  expect(judge(await observe(html, (page) => page.evaluate('blink(false)')), calibration)).toEqual([]);
  expect(judge(await observe(html, (page) => page.evaluate('blink(true)')), calibration)).toMatchObject([
    {
      oracle: 'flicker',
      sentence: '“An answer that stays” vanished from the page, and then came back.',
      box: { x: 8 },
    },
  ]);
});

test('follows the user through input, routes, dialogs and documents, under a fake clock', async () => {
  const run = await observe('<input><p>Page</p>', async (page) => {
    await page.clock.install();
    await page.locator('input').pressSequentially('a b');
    await page.evaluate("history.replaceState(0, '', '/a'); history.pushState(0, '', '/b'); alert('Oops')");
    await page.reload();
  });
  const [tab] = run.tabs;
  expect(tab).toMatchObject({ typed: ['a b'], dialogs: [{ text: 'Oops' }], reloaded: [{ text: 'Page' }] });
  const kinds = tab!.acts.map(({ kind }) => kind).filter((kind) => kind !== 'scroll');
  expect(kinds.slice(-3)).toEqual(['input', 'route', 'load']);
  expect(replay(tab!).frames.at(-1)!.blocks).toMatchObject([{ text: 'Page' }]);
});

test('waits for a page that is late, and never sends a form again', async () => {
  const html = '<p id="p">All done</p><form method="post"><button>Go</button></form>';
  const late = "p.textContent = 'Saving…'; setTimeout(() => (p.textContent = 'All done'), 400)";
  const calibration = calibrate([await observe(html)]);
  expect(endOf(await observe(html, (page) => page.evaluate(late), calibration))).toContain('text: All done');

  const posted = await observe(html, (page) => Promise.all([page.waitForEvent('load'), page.click('button')]));
  expect(posted.calls.filter(({ request }) => request.method === 'POST')).toHaveLength(1);
});

test('tells a repeated write from one that a server can recognise', async () => {
  const id = '0b9c2f1e-aaaa-4bbb-8ccc-0123456789ab';
  const twice = (url: string, init = {}) => [0, 1].map(() => [url, { method: 'POST', body: 'soup', ...init }] as const);
  const [named] = twice('/named', { body: id });
  const requests = [
    ...twice('/orders/17'),
    ...twice('/keyed', { headers: { 'idempotency-key': 'k' } }),
    ...twice('/graphql', { body: '{"query":"query { me }"}' }),
    ...twice('/broken'),
    named!,
    named!,
    [`/named/${id}`, { method: 'DELETE' }] as const,
    named!,
  ];
  const run = await observe('<p>Shop</p>', (page) =>
    page.evaluate(async (all) => {
      for (const [url, init] of all) await (await fetch(url, init)).text();
      setTimeout(() => Promise.reject(new TypeError('No hunter2')));
      await new Promise((resolve) => addEventListener('unhandledrejection', resolve));
    }, requests),
  );
  const flags = ['failed', 'harmless', 'undone'] as const;
  expect(run.writes.map((write) => [write.name, ...flags.filter((flag) => write[flag])].join(' '))).toEqual([
    'POST /orders/*',
    'POST /orders/*',
    'POST /keyed',
    'POST /keyed harmless',
    'POST /graphql harmless',
    'POST /graphql harmless',
    'POST /broken failed',
    'POST /broken failed',
    'POST /named undone',
    'POST /named harmless undone',
    'DELETE /named/* harmless',
    'POST /named',
  ]);
  expect(run.errors).toMatchObject([{ text: 'TypeError: No [redacted]' }]);
});
