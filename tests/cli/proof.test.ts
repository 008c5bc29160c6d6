import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { findChromium } from '../../fixtures/playwright/chromium.js';
import { createProject } from '../support/project.js';
import { byTitle, config, everythingIn, REVISIONS, spec, verdicts } from './tiny.js';

// On the old revision, the list goes red for 300 ms when the answer comes, and the total stays wrong.
const SERVER = `
import { createServer } from 'node:http';
const PAGE = \`<meta name="viewport" content="width=device-width">
<style>body { margin: 0; background: #fff } body > * { position: absolute; margin: 0; left: 20px; width: 200px; height: 30px }</style>
<p id="list" style="top: 20px">whole</p><p id="total" style="top: 60px">one</p>
<script>
  fetch('/answer').then((response) => response.json()).then(({ old }) => {
    total.textContent = old ? 'one one' : 'one two';
    if (!old) return;
    list.textContent = 'broken';
    list.style.background = 'red';
    setTimeout(() => Object.assign(list, { textContent: 'whole' }).style.background = '', 300);
  });
</script>\`;
createServer((request, response) => {
  response.setHeader('content-type', request.url === '/' ? 'text/html' : 'application/json');
  if (request.url === '/font') return;
  response.end(request.url === '/' ? PAGE : JSON.stringify({ old: process.env.STATE === 'old', token: 'tok-8f3a91c2' }));
}).listen(process.env.PORT);`;

const SPECS = `
const race = async (page, gateway, meanwhile) => {
  const answer = gateway.holdResponse('/answer');
  await page.goto('/');
  await answer.reached();
  await meanwhile?.();
  await answer.release();
  await expect(page.locator('#total')).not.toHaveText('one');
};
const total = (page, evidence) =>
  evidence.check('the total', () => expect(page.locator('#total')).toHaveText('one two', { timeout: 500 }));

test('flash', async ({ page, gateway, tab, evidence }) => {
  let list;
  await race(page, gateway, async () => (list = await tab.watch('#list')));
  await expect(page.locator('#list')).toHaveText('whole');
  await evidence.check('the list stays', () => expect(list).toAlways(({ text }) => text === 'whole'));
});

test.describe(() => {
  test.use({ redact: ['Jane Doe'], trafficContent: true });
  test('secrets, a spinner and a freeze', async ({ page, gateway, tab, evidence }) => {
    await race(page, gateway, async () => {
      await page.evaluate(() => {
        const blue = 'color: #00f; font: bold 24px sans-serif; top:';
        document.body.insertAdjacentHTML('beforeend',
          '<p style="' + blue + '100px">Jane <b>Doe</b></p><p style="' + blue + '130px">tok-8f3a91c2</p>' +
          '<input style="' + blue + '165px" value="Jane Doe">');
        total.animate({ opacity: [1, 0.5] }, { duration: 300, iterations: Infinity });
      });
      await page.waitForTimeout(300);
      await tab.freeze();
      await page.waitForTimeout(700);
      await tab.thaw();
    });
    await total(page, evidence);
  });
});

test('shots', async ({ page, gateway, evidence }) => {
  await race(page, gateway);
  await expect(page.locator('#list')).toHaveText('whole');
  // The page is green, a font never loads, and the page is blocked until it has gone black.
  await page.evaluate(() => {
    document.fonts.add(new FontFace('late', 'url(/font)'));
    total.style.fontFamily = 'late';
    document.body.style.background = '#0f0';
  });
  await page.waitForTimeout(500);
  const blocking = gateway.holdResponse('/blocking');
  await page.evaluate(() => void setTimeout(() => {
    const request = new XMLHttpRequest();
    request.open('GET', '/blocking', false);
    request.send();
    document.body.style.background = '#000';
  }));
  await blocking.reached();
  await Promise.all([evidence.shot('green'), new Promise((resolve) => setTimeout(resolve, 200)).then(() => blocking.release())]);
  await total(page, evidence);
});`;

const project = createProject({
  'server.js': SERVER,
  'playwright.config.js': config(REVISIONS),
  'a.spec.js': spec(SPECS),
});
const path = (file) => project.path(`artifacts/latest/${file}`);
const png = (file) => PNG.sync.read(readFileSync(path(file)));
const count = ({ data }: PNG, is: (red: number, green: number, blue: number) => boolean) =>
  data.filter((_, at) => at % 4 === 0 && is(data[at]!, data[at + 1]!, data[at + 2]!)).length;
let output = '';
let scenarios;

beforeAll(async () => {
  output = (await project.holdframe(['prove', '--repeat', '1', '--assets-url', 'https://example.test/7'])).all;
  expect(Object.values(verdicts(project.results())), output).toEqual(['proven', 'proven', 'proven']);
  scenarios = byTitle(project.results());
});

test('prove ends by naming a picture of the race, and the summary shows it with its film', () => {
  const { proof, film } = scenarios.flash;

  expect(output).toMatch(/Proof: artifacts\/latest\/proofs\/.*\/proof\.png$/);
  expect(count(png(proof), (red, green, blue) => red > 245 && green + blue < 20)).toBeGreaterThan(5000);
  expect(readFileSync(path(film), 'latin1')).toMatch(/^GIF89a/);
  for (const file of [proof, film])
    expect(project.read('artifacts/latest/summary.md')).toContain(`(https://example.test/7/${file})`);
});

test('an ordinary assertion gives the box of its element, on both sides', () => {
  for (const side of ['before', 'after']) {
    expect(scenarios.shots[side].runs[0].checks[0].seen.box).toEqual({ x: 20, y: 60, width: 200, height: 30 });
  }
});

test('a secret is painted over in every recorded screen, also one that only later traffic gives away', async () => {
  const { proof, before, after } = scenarios['secrets, a spinner and a freeze'];
  const jpegs = [before, after].flatMap(({ runs }) =>
    JSON.parse(readFileSync(path(runs[0].recording), 'utf8')).screens.map(({ jpeg }) => jpeg),
  );
  const browser = await chromium.launch(findChromium(true));
  const page = await browser.newPage();
  await page.setContent(jpegs.map((jpeg) => `<img src="data:image/jpeg;base64,${jpeg}">`).join(''));
  const all = PNG.sync.read(await page.screenshot({ fullPage: true }));
  await browser.close();

  for (const picture of [all, png(proof)]) {
    expect(count(picture, (red, green, blue) => blue > 200 && red + green < 120)).toBe(0);
    expect(count(picture, (red, green, blue) => red + blue > 480 && green < 30)).toBeGreaterThan(10_000);
  }
  expect(everythingIn(path('')).filter((text) => /tok-8f3a91c2|Jane Doe/.test(text))).toEqual([]);
});

test('a timeline has what was said only where the config asks', () => {
  const timelineOf = (title) => readFileSync(path(scenarios[title].before.runs[0].timeline), 'utf8');

  expect(timelineOf('secrets, a spinner and a freeze')).toContain(
    String.raw`← {\"old\":true,\"token\":\"[redacted]\"}`,
  );
  expect(timelineOf('flash')).not.toContain('content');
});

test('a shot shows the moment of its call', () => {
  const shot = png(scenarios.shots.after.runs[0].shots[0].path);

  expect(count(shot, (red, green) => green > 240 && red < 20) / (shot.width * shot.height)).toBeGreaterThan(0.9);
});

test('with no recording the verdict is the same, and there is a picture but no film', async () => {
  await project.holdframe(['prove', '--repeat', '1', '--grep', 'flash', '--no-recording', '--out', 'off']);

  expect(verdicts(project.results('off'))).toEqual({ flash: 'proven' });
  expect(project.read('off/holdframe-files.txt').match(/proof\.png|film|recording/g)).toEqual(['proof.png']);
});
