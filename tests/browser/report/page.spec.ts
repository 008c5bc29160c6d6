import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { writeReport } from '../../../dist/runner/report/index.js';
import { evidenceIn, HELD, HOSTILE, hostileResults } from '../../support/results.js';
import { colourAt, DESKTOP, overflow, PHONE, test, unfold } from './open.js';

test.use({ viewport: DESKTOP });

test('verdicts come first, with those that need attention on top', async ({ page, made, open }) => {
  const broken = { outcome: 'broken', reason: 'The backend exited with code 1.', checks: [], shots: [] };
  await open({
    command: 'npx holdframe prove --before main',
    scenarios: [
      made.illustrated('rows'),
      made.scenario('crash', { verdict: 'broken', before: [broken] }),
      made.scenario('journey', { verdict: 'skipped', reason: 'no before revision', before: [], after: [] }),
    ],
  });

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('1 broken, 1 proven, 1 skipped');
  await expect(page.getByRole('navigation').getByRole('listitem')).toHaveText([/crash\s+broken/, /rows\s+proven/]);
  await expect(page.getByRole('navigation')).toBeInViewport({ ratio: 1 });
  await expect(page.getByText('npx holdframe prove --before main')).toBeInViewport();
  await expect(page.locator('#scenario-1 .before').first()).toContainText('The backend exited with code 1.');
  await expect(page.locator('#scenario-1 .check .before').first()).toContainText('not reached');
  await page.getByText('1 spec skipped on both sides').click();
  await expect(page.getByText('journey no before revision')).toBeVisible();
});

test('a spec shows both revisions, each check on each side, and its first bad frame', async ({ page, made, open }) => {
  await open({ scenarios: [{ ...made.illustrated('rows'), warnings: ['The page laid out at 980 px.'] }] });

  await expect(page.locator('.revision')).toHaveText([/main\s+0123456789ab\s+failed/, /working tree\s+passed/]);
  await expect(page.locator('.check .before').first()).toContainText(
    /failed in 3 of 3 runs[^]*Expected\s+3\s+Received\s+0/,
  );
  await expect(page.locator('.check .after').first()).toContainText('passed in 3 of 3 runs');
  await expect(page.getByText('Wrong for 46 ms: 30 ms while the spec held the race open, and 16 ms')).toBeVisible();
  await expect(page.getByText('The page laid out at 980 px.')).toBeVisible();
  expect(await colourAt(page.getByAltText('Before, at the first bad frame'), 0.5)).toEqual([200, 0, 0]);
  expect(await colourAt(page.getByAltText('Before: held'), 0.5)).toEqual([200, 0, 0]);
  expect(await colourAt(page.getByAltText('After: held'), 0.5)).toEqual([0, 200, 0]);
  expect(await colourAt(page.getByAltText('Diff: held'), 0.5)).toEqual([0, 0, 200]);
});

test('a shot that is the same on both sides is folded beside one that differs', async ({ page, made, open }) => {
  const scenario = made.illustrated('rows');
  const same = { name: 'opened', path: made.image([9, 9, 9]) };
  for (const { runs } of [scenario.before, scenario.after]) runs[0].shots.unshift(same);
  scenario.diffs.push({ ...same, pixels: 0, ratio: 0 });
  await open({ scenarios: [scenario] });

  await expect(page.getByAltText('After: held')).toBeVisible();
  await expect(page.getByAltText('After: opened')).toBeHidden();
  await page.getByText('the same on both sides').click();
  await expect(page.getByAltText('After: opened')).toBeVisible();
});

test('a flaky side lists its repeats, and draws one run of each kind', async ({ page, made, open }) => {
  const before = [made.failed(), made.failed(), made.passed()];
  await open({ scenarios: [made.scenario('rows', { verdict: 'flaky', reason: 'The repeats differ.', before })] });

  await expect(page.getByText('The repeats differ.')).toBeVisible();
  await expect(page.locator('.repeats li')).toHaveText([/Run 1\s+failed/, /Run 2\s+failed/, /Run 3\s+passed/]);
  await expect(page.locator('.before .which-run')).toHaveText([/Run 1 of 3/, /Run 3 of 3/]);
});

for (const viewport of [DESKTOP, PHONE]) {
  test(`at ${viewport.width} px, what overtook a hold crosses its bar`, async ({ page, made, open }) => {
    await page.setViewportSize(viewport);
    await open({ scenarios: [made.illustrated('rows'), made.illustrated('rows', PHONE)] });
    const timeline = page.locator('.before .timeline').first();
    const centre = async (locator) => {
      const { x, width } = await locator.boundingBox();
      return x + width / 2;
    };
    const lane = (name) => centre(timeline.locator('.lanes').getByText(name));

    await expect(timeline.locator('.lanes div span')).toHaveText(['tab', 'gateway', 'backend', 'model']);
    await expect(timeline.locator('.moments b')).toHaveText(
      'Opened,Held,Overtaken by,Bad frame,Shot,Released,Bad frame ends,Frozen,Down,Up again,Thawed,Check failed'.split(
        ',',
      ),
    );
    const row = timeline.locator('li.overtook');
    expect(await centre(row.locator('.bar.held'))).toBeCloseTo(await lane('gateway'), -0.5);
    expect(await centre(row.locator('.head').last())).toBeCloseTo(await lane('tab'), -1.2);
    expect(await centre(timeline.locator('.bar.down').first())).toBeCloseTo(await lane('backend'), -0.5);
    await expect(timeline.locator('.moments')).toContainText('5 s later');
    await expect(timeline.locator('.moments')).not.toContainText('app.js');
    await expect(timeline.locator('.race')).toHaveText(`${HELD} was overtaken by GET /api/sessions.`);
    await timeline.getByText('13 events as text').click();
    await expect(timeline.getByText('110 ms, backend, request: GET /app.js')).toBeVisible();
    expect(await overflow(page)).toBe(0);
  });
}

test('the keyboard reaches a folded spec, its pictures and its slider', async ({ page, made, open }) => {
  const others = Array.from({ length: 10 }, (_, index) => made.scenario(`other ${index}`));
  await open({ scenarios: [...others, made.illustrated('rows')] });
  const tabTo = async (locator) => {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press('Tab');
      if (await locator.evaluate((element) => element === document.activeElement)) break;
    }
    await expect(locator).toBeFocused();
  };
  await expect(page.getByAltText('After: held')).toBeHidden();

  await tabTo(page.getByRole('navigation').getByRole('link').last());
  await page.keyboard.press('Enter');
  await tabTo(page.getByRole('button', { name: 'After: held' }));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('img')).toHaveJSProperty('width', 1440);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: 'After: held' })).toBeFocused();

  await tabTo(page.getByRole('slider', { name: 'Compare' }));
  const slider = page.locator('.slider');
  await expect(slider).toHaveCSS('outline-style', 'solid');
  expect([await colourAt(slider, 0.25), await colourAt(slider, 0.75)]).toEqual([
    [200, 0, 0],
    [0, 200, 0],
  ]);
  await page.keyboard.press('End');
  expect(await colourAt(slider, 0.75)).toEqual([200, 0, 0]);
});

test('hostile text stays text, and never widens the page', async ({ page, made, open }) => {
  await page.setViewportSize(PHONE);
  const source = await open(hostileResults(made));
  await unfold(page);

  await expect(page.locator('[data-planted], main script')).toHaveCount(0);
  expect(source).not.toContain('data-planted="');
  for (const place of ['h2', 'h4', '.origin', '.command', '.revision', '.notice', '.check pre', '.events']) {
    await expect(page.locator(place).first()).toContainText(HOSTILE.slice(0, 150));
  }
  await expect(page.getByRole('slider', { name: 'Compare' }).first()).toHaveAccessibleName(/<img data-planted/);
  expect(source).not.toContain('\u202e');
  expect(source).not.toContain('\u001b');
  expect(await overflow(page)).toBe(0);
});

test("the page's policy stops a script that got past the escaping", async ({ page, made }) => {
  await writeReport(made.dir, { schema: 1, scenarios: [] });
  const file = join(made.dir, 'report.html');
  writeFileSync(file, readFileSync(file, 'utf8').replace('<main>', '<main><script>document.title = "ran"</script>'));
  await page.goto(pathToFileURL(file).href);

  await expect(page).toHaveTitle('holdframe: no specs ran');
});

test('a file that is missing, damaged or outside the folder is named and left out', async ({ page, made, open }) => {
  const outside = evidenceIn(join(made.dir, '../outside'));
  const secret = outside.image([1, 2, 3]);
  symlinkSync(join(outside.dir, secret), join(made.dir, 'link.png'));
  writeFileSync(join(made.dir, 'damaged'), '{ "events": [ and then it was cut off');
  const shots = ['gone.png', 'damaged', 'link.png', `../outside/${secret}`].map((path) => ({ name: path, path }));
  await open({ scenarios: [made.scenario('rows', { before: [made.failed({ shots, timeline: 'damaged' })] })] });

  await expect(page.getByText('is missing or unreadable')).toHaveCount(4);
  await expect(page.locator('img[src]')).toHaveCount(0);
  await expect(page.getByText('This run has no timeline.')).toBeVisible();
});

test('200 scenarios carry each picture once, and open on demand', async ({ page, made, open }) => {
  const [shots, film] = [made.illustrated('rows'), made.recorded('rows')];
  const scenarios = Array.from({ length: 200 }, (_, index) => ({
    ...(index % 2 ? film : shots),
    title: `spec ${index}`,
  }));
  const source = await open({ scenarios });

  expect(source.match(/data:image\/(png|jpeg);base64,\w/g)).toHaveLength(3 + 4);
  await expect(page.locator('.scenario[open]')).toHaveCount(10);
  await page.locator('nav a').last().click();
  await expect(page.locator('#scenario-200 .revision').first()).toBeInViewport();
  expect(await colourAt(page.locator('#scenario-200 .player .after img'), 0.5)).toEqual([0, 160, 0]);
});

test('it follows the light or dark preference', async ({ page, made, open }) => {
  await open({ scenarios: [made.scenario('rows')] });
  await page.emulateMedia({ colorScheme: 'light' });
  expect(Math.min(...(await colourAt(page.locator('header'), 0.99)))).toBeGreaterThan(230);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(Math.max(...(await colourAt(page.locator('header'), 0.99)))).toBeLessThan(40);
});
