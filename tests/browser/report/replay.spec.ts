import { randomBytes } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { PNG } from 'pngjs';
import { known } from '../../../dist/runner/door.js';
import { drawProofs } from '../../../dist/runner/report/proof/index.js';
import { BLUE, GREEN, GREY, HELD, HOSTILE, RED } from '../../support/results.js';
import { colourAt, DESKTOP, overflow, PHONE, test } from './open.js';

test.use({ viewport: DESKTOP });

test("a bad frame stands beside after's frame at the same step, with the difference marked", async ({
  page,
  made,
  open,
}) => {
  await open({ scenarios: [made.recorded('rows')] });

  expect(await colourAt(page.getByAltText('Before, at the first bad frame'), 0.9)).toEqual(RED);
  expect(await colourAt(page.getByAltText('After at the same step'), 0.9)).toEqual(GREEN);
  await expect(page.locator('.moment rect')).toHaveCount(2);
  await expect(page.locator('.difference mark')).toHaveText(['two']);
  await expect(page.locator('.story')).toContainText(/overtook it\.\s+The user saw\s+“two” was missing/);
  await expect(page.getByText('Each side ran once.')).toBeVisible();
});

for (const viewport of [DESKTOP, PHONE]) {
  test(`at ${viewport.width} px, the keyboard and the pointer move both screens`, async ({ page, made, open }) => {
    await page.setViewportSize(viewport);
    await open({ scenarios: [made.recorded('rows')] });
    const slider = page.getByRole('slider', { name: 'Moment of the race' });
    const screens = async () => [
      await colourAt(page.getByAltText('Before at this moment'), 0.5),
      await colourAt(page.getByAltText('After at this moment'), 0.5),
    ];
    expect(await screens()).toEqual([RED, GREEN]);
    await expect(page.locator('.holding')).toHaveText([`Held: ${HELD}`, `Held: ${HELD}`]);

    await slider.press('ArrowRight');
    await expect(page.locator('.holding')).toHaveText(['', '']);
    await expect(page.locator('[aria-current] b')).toHaveText(['Released', 'Released']);
    await expect(slider).toHaveAttribute('aria-valuetext', `1.51 s. Released: ${HELD}`);
    await slider.press('End');
    expect(await screens()).toEqual([BLUE, BLUE]);
    await slider.click({ position: { x: 2, y: 10 } });
    expect(await screens()).toEqual([GREY, GREY]);

    const row = page.locator('.after .moments li', { hasText: 'GET /api/sessions' });
    await expect(row.getByText('{"idle":true}')).toBeHidden();
    await row.locator('summary').press('Enter');
    await expect(row.getByText('{"idle":true}')).toBeVisible();
    await expect(page.locator('[aria-current] b')).toHaveText(['Overtaken by', 'Overtaken by']);
    expect(await overflow(page)).toBe(0);
  });
}

const subjectOf = (...scenarios) => ({
  folder: 'proof',
  title: HOSTILE,
  sides: { before: { name: 'Before', revision: { label: HOSTILE } }, after: { name: 'After' } },
  pairs: scenarios.map(({ viewport, before, after }) => ({ viewport, before: before.runs[0], after: after.runs[0] })),
});

/** Where a colour is in a picture: the runs of it along the middle of its rows. */
function patchesOf({ data, width, height }: PNG, colour: number[]) {
  const is = (x: number, y: number) => colour.every((part, index) => data[4 * (y * width + x) + index] === part);
  const rows = [...Array(height).keys()].filter((y) => is(width >> 1, y));
  const y = rows[Math.floor(rows.length * 0.9)]!;
  const edges = [...Array(width).keys()].filter((x) => is(x, y) !== is(x - 1, y));
  return {
    top: rows[0]!,
    left: edges[0]!,
    height: rows.length,
    widths: edges.flatMap((x, index) => (index % 2 ? x - edges[index - 1]! : [])),
  };
}

test('proof.png and the film are drawn as if the secret had never been in their text', async ({ made }) => {
  known.learn({ values: ['correct-horse-battery'] });
  const subjects = ['correct-horse-battery', '[redacted]'].map((text, index) => {
    const scenario = made.recorded('rows', PHONE);
    const [run] = scenario.before.runs;
    run.checks[0].seen = { atMs: 310, sentence: `“${text}” was missing` };
    run.timeline = made.timeline([{ lane: 'gateway', kind: 'hold', atMs: 300, endMs: 510, label: `GET /${text}` }]);
    return { ...subjectOf(scenario), title: text, folder: `proof-${index}` };
  });

  await drawProofs(made.dir, subjects);

  for (const file of ['proof.png', 'film.gif']) {
    const [planted, clean] = subjects.map(({ folder }) => readFileSync(join(made.dir, folder, file)));
    expect(planted!.equals(clean!), file).toBe(true);
  }
});

test('proof.png has both sides at both widths with the element outlined, and the film dwells on the race', async ({
  page,
  made,
  open,
}) => {
  const [proof] = await drawProofs(made.dir, [subjectOf(made.recorded('rows'), made.recorded('rows', PHONE))]);

  const picture = PNG.sync.read(readFileSync(join(made.dir, proof!.image)));
  const [before, after] = [patchesOf(picture, RED), patchesOf(picture, GREEN)];
  expect(before.top).toBeLessThan(after.top);
  for (const { widths, height } of [before, after]) {
    expect(widths.map((width) => width / height)).toEqual([
      expect.closeTo(1440 / 900, 1),
      expect.closeTo(390 / 844, 1),
    ]);
  }
  const scale = before.height / 900;
  const at = 4 * (Math.round(before.top + 180 * scale) * picture.width + Math.round(before.left + 60 * scale - 7));
  expect([...picture.data.subarray(at, at + 3)]).toEqual([0xd4, 0x1f, 0x28]);

  expect(proof!.films.map(({ path }) => path)).toEqual(['proof/film.gif', 'proof/film-390.gif']);
  await open({});
  const frames = await page.evaluate(
    async (bytes) => {
      const decoder = new ImageDecoder({
        data: Uint8Array.from(atob(bytes), (sign) => sign.charCodeAt(0)),
        type: 'image/gif',
      });
      await Promise.all([decoder.tracks.ready, decoder.completed]);
      const all = [];
      for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack!.frameCount; frameIndex++) {
        const { image } = await decoder.decode({ frameIndex });
        const pen = new OffscreenCanvas(image.displayWidth, image.displayHeight).getContext('2d', {
          willReadFrequently: true,
        })!;
        pen.drawImage(image, 0, 0);
        const colours = [0.4, 0.9].map((share) => [
          ...pen.getImageData(image.displayWidth * share, 300, 1, 1).data.subarray(0, 3),
        ]);
        all.push({ colours, ms: image.duration! / 1000 });
      }
      return all;
    },
    readFileSync(join(made.dir, 'proof/film.gif'), 'base64'),
  );
  const nameOf = (colour) =>
    Object.entries({ GREY, RED, GREEN, BLUE }).find(([, known]) =>
      known.every((part, index) => Math.abs(part - colour[index]) < 12),
    )?.[0];
  const seen = frames.map(({ colours }) => colours.map(nameOf).join(' '));
  expect([...new Set(seen)]).toEqual(['GREY GREY', 'RED GREEN', 'BLUE BLUE']);
  expect(frames.filter((_, index) => seen[index] === 'RED GREEN').reduce((sum, { ms }) => sum + ms, 0)).toBeGreaterThan(
    3000,
  );
});

test('the film of a page that is all noise stays under 10 MB', async ({ made }) => {
  const scenario = made.recorded('rows');
  const screens = Array.from({ length: 30 }, (_, index) => {
    const png = new PNG({ width: 350, height: 220 });
    png.data.set(randomBytes(png.data.length).map((byte, at) => (at % 4 === 3 ? 255 : byte)));
    return {
      atMs: 100 + 60 * index,
      tab: 0,
      jpeg: PNG.sync.write(png, { filterType: 0, deflateLevel: 0 }).toString('base64'),
    };
  });
  writeFileSync(join(made.dir, 'noise.json'), JSON.stringify({ schema: 1, screens }));
  for (const { runs } of [scenario.before, scenario.after]) runs[0].recording = 'noise.json';

  await drawProofs(made.dir, [subjectOf(scenario)]);

  const { size } = statSync(join(made.dir, 'proof/film.gif'));
  expect([size > 2e6, size < 1e7]).toEqual([true, true]);
});
