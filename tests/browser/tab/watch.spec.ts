import { readFileSync } from 'node:fs';
import { expect, type Page, type Watch } from 'holdframe';
import { test } from './site.js';

const textsOf = async (watch: Watch) => (await watch.samples()).map(({ text }) => text);
const FRAME = 'await new Promise(requestAnimationFrame);';
const run = (page: Page, script: string) => page.evaluate(`(async () => { ${script} })()`);

test('sees a state that lasts one frame, which a retrying assertion misses', async ({ page, tab }) => {
  await page.setContent('<p id="p">full</p>');
  const watch = await tab.watch('p');
  await run(page, `for (let i = 0; i < 20; i++) { ${FRAME} p.hidden = !p.hidden; }`);
  await expect(page.locator('p')).toBeVisible();
  expect((await watch.samples()).map(({ count }) => count).join('')).toBe(`${'10'.repeat(10)}1`);
  await expect(expect(watch).toAlways(({ count }) => count === 1)).rejects.toThrow(
    /A bad frame was on screen at \d+ ms, for \d+ ms\.\n {2}before .*"full"\n {2}bad .*count 0.*\n {2}after .*\n10 of 21/,
  );
});

test('does not see what was never painted', async ({ page, tab }) => {
  await page.setContent('<p id="p">full</p><script>errors = []; onerror = (error) => errors.push(error)</script>');
  const watch = await tab.watch('p');
  await run(page, `p.textContent = 'task'; await 0; p.textContent = 'full';`);
  await run(page, `p.textContent = 'before the frame'; ${FRAME} p.textContent = 'full';`);
  await run(
    page,
    `${FRAME} p.textContent = 'laid out'; new ResizeObserver(() => (p.textContent = 'full')).observe(p);`,
  );
  await expect(watch).toAlways(({ text }) => text === 'full');
  expect(await page.evaluate('errors')).toEqual([]);
});

test('counts only what is visible, through shadow roots', async ({ page, tab }) => {
  await page.setContent(`<p>one</p><p hidden>x</p><p style="opacity: 0">x</p><p style="visibility: hidden">x</p><p></p>
    <div style="height: 0; overflow: hidden"><p>x</p></div><p style="display: contents">two</p>
    <div><template shadowrootmode="open"><p>three <slot></slot></p></template>four</div>`);
  const watch = await tab.watch('p');
  expect(await watch.samples()).toEqual([{ atMs: expect.any(Number), count: 3, text: 'one\ntwo\nthree four' }]);
});

test('goes on across navigations, sites and a strict CSP, unseen by the page', async ({ page, tab, site }) => {
  site.routes['/a'] = '<p>a</p>';
  site.routes['/b'] = (response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" })
      .end('<p>b');
  const watch = await tab.watch('p');
  for (const url of [site.url('/a'), site.url('/b').replace('127.0.0.1', 'localhost'), site.url('/a')]) {
    await page.goto(url);
    await watch.samples();
  }
  await page.reload();
  expect(await textsOf(watch)).toEqual(['', 'a', 'b', 'a']);
  expect(await page.evaluate('Object.keys(window).filter((key) => /^(report\\d|nextFrame)/.test(key))')).toEqual([]);
});

test('sees a document that paints before it has loaded, and answers while one is awaited', async ({
  page,
  tab,
  site,
}) => {
  await site.load(page);
  const watch = await tab.watch('p');
  const asked = site.next('/slow');
  const loaded = page.goto(site.url('/slow'));
  const response = await asked;
  expect(await textsOf(watch)).toEqual(['Hello']);
  response.writeHead(200, { 'content-type': 'text/html' }).write(`<h1>${'Loading '.repeat(300)}</h1>`);
  await expect.poll(() => textsOf(watch)).toEqual(['Hello', '']);
  response.end('<p>done</p>');
  await loaded;
  expect(await textsOf(watch)).toEqual(['Hello', '', 'done']);
});

test('paints nothing while away, and is not stopped by a paused clock', async ({ page, tab, site }) => {
  await page.clock.install();
  await site.load(page);
  await page.clock.pauseAt(Date.now() + 600_000);
  const watch = await tab.watch('p');
  await tab.hide();
  await page.evaluate(`document.querySelector('p').textContent = 'unseen'`);
  await watch.samples();
  await page.evaluate(`document.querySelector('p').textContent = 'seen'`);
  await tab.show({ awayMs: 3_600_000 });
  expect(await textsOf(watch)).toEqual(['Hello', 'seen']);
  expect((await watch.samples())[1]!.atMs).toBeLessThan(600_000);
});

test('keeps its samples when its tab closes, and watches no other', async ({ page, tab, site }) => {
  await page.setContent('<p>first</p>');
  const other = await tab.open(site.url());
  const watch = await other.watch('p');
  await other.page.close();
  expect(await textsOf(watch)).toEqual(['Hello']);
});

test('a failure has the screen at the bad frame, and how long that lasted', async ({ page, tab }, testInfo) => {
  await page.setContent('<body style="background: lime"><p id="p">good</p>');
  const watch = await tab.watch('p');
  await run(page, `p.textContent = 'bad'; document.body.style.background = 'red';`);
  await expect(expect(watch).toNever(({ text }) => text === 'bad')).rejects.toThrow(/for \d+ ms and still is/);
  await run(page, `p.textContent = 'good'; document.body.style.background = 'lime';`);
  await expect(expect(watch).toNever(({ text }) => text === 'bad')).rejects.toThrow(/for \d+ ms\./);

  const { path } = testInfo.attachments.findLast(({ name }) => name === 'first bad frame')!;
  const [red, green] = await page.evaluate(
    async (base64) => {
      const image = await createImageBitmap(await (await fetch(`data:image/jpeg;base64,${base64}`)).blob());
      const canvas = new OffscreenCanvas(1, 1).getContext('2d')!;
      canvas.drawImage(image, -200, -200);
      return [...canvas.getImageData(0, 0, 1, 1).data];
    },
    readFileSync(path!, 'base64'),
  );
  expect(red! - green!).toBeGreaterThan(200);
});

test('an empty watch proves nothing, unless it is allowed', async ({ page, tab }) => {
  await page.setContent('<p hidden>there</p>');
  const typo = await tab.watch('.typo');
  await expect(expect(typo).toNever(({ count }) => count > 0)).rejects.toThrow('Empty watch: ".typo"');
  await expect(expect(typo).toAlways(({ count }) => count > 0)).rejects.toThrow('Empty watch: ".typo"');
  await expect(await tab.watch('.typo', { allowEmpty: true })).toNever(({ count }) => count > 0);
  await expect(await tab.watch('p')).toNever(({ count }) => count > 0);
});

test('a wrong call names its remedy', async ({ page, tab }) => {
  await page.setContent('<p>there</p>');
  await expect(tab.watch('text=there')).rejects.toThrow('is not a CSS selector');
  await expect(tab.watch(undefined as never)).rejects.toThrow('takes a CSS selector');
  await expect(tab.watch((await tab.open()).page.locator('p'))).rejects.toThrow("a locator of this tab's page");
  await expect(tab.watch(page.locator('p['))).rejects.toThrow('while parsing');
  const watch = await tab.watch('p');
  await expect(watch).toAlways(({ count }) => count);
  await expect(expect(watch).toAlways(() => true, { until: 'later' as never })).rejects.toThrow('`until`');
  await expect(expect(watch).not.toAlways(() => false, { until: 'end' })).rejects.toThrow('does not go with .not');
  await expect(watch).toNever(({ text }) => text.match(/gone/));
  await expect(expect(watch).toAlways(() => {})).rejects.toThrow('It must return true or false');
  await expect(expect(Promise.resolve(watch) as never as Watch).toAlways(() => true)).rejects.toThrow('takes a watch');
});
