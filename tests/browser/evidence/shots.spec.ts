import { readFileSync } from 'node:fs';
import { expect, type Shot } from 'holdframe';
import { PNG } from 'pngjs';
import { test } from '../tab/site.js';

const sizeOf = ({ path }: Shot) => {
  const { width, height } = PNG.sync.read(readFileSync(path));
  return [width, height];
};
const BOX = '<div style="width: 100px; height: 50px; overflow: hidden">';

test.use({ deviceScaleFactor: 2, redact: [/key-\d+/] });

test('a shot is in CSS pixels, and a repeated name is numbered', async ({ page, evidence }) => {
  await page.setContent(`${BOX}text</div>`);
  expect(sizeOf(await evidence.shot('screen'))).toEqual([800, 600]);
  const part = await evidence.shot('screen', { locator: page.locator('div') });
  expect([part.name, sizeOf(part)]).toEqual(['screen (2)', [100, 50]]);
  expect(() => expect(part).toMatchShot({} as Shot)).toThrow('compares two shots');
  await expect(evidence.shot('')).rejects.toThrow('takes a name');
  await expect(evidence.shot('x', { masks: [] } as never)).rejects.toThrow('Did you mean `mask`?');
});

test('toMatchShot counts pixels, outside masks', async ({ page, evidence }) => {
  const shots = [];
  for (const time of ['10:00', '23:59']) {
    await page.setContent(`${BOX}${time}</div>`);
    shots.push(await evidence.shot('plain'), await evidence.shot('masked', { mask: [page.locator('div')] }));
  }
  const [first, firstMasked, second, secondMasked] = shots as [Shot, Shot, Shot, Shot];
  expect(secondMasked).toMatchShot(firstMasked);
  expect(second).toMatchShot(first, { maxRatio: 0.01 });
  expect(second).not.toMatchShot(first);
  expect(() => expect(second).toMatchShot(first)).toThrow(/"plain \(2\)" and "plain" differ in \d+ pixels/);
  expect(() => expect(second).toMatchShot(first, { maxRatio: 5 })).toThrow('Use a number from 0 to 1');
  const part = await evidence.shot('part', { locator: page.locator('div') });
  expect(() => expect(part).toMatchShot(first)).toThrow('differ in size: 100×50 and 800×600');
});

test('what `redact` names is painted over, and has no picture in a watch', async ({
  page,
  tab,
  evidence,
}, testInfo) => {
  const shots = [];
  for (const key of ['key-111', 'key-987']) {
    await page.setContent(`${BOX}${key}</div><input value="${key}">`);
    shots.push(await evidence.shot('keys'));
  }
  expect(shots[0]!).toMatchShot(shots[1]!);
  await expect(expect(await tab.watch('div')).toNever(() => true)).rejects.toThrow('A bad frame');
  expect(testInfo.attachments.map(({ name }) => name)).not.toContain('first bad frame');
});

test('an element of a hidden tab can be shot', async ({ page, tab, evidence }) => {
  await page.setContent(`${BOX}text</div>`);
  const shown = await evidence.shot('shown', { locator: page.locator('div') });
  await tab.hide();
  expect(await evidence.shot('hidden', { locator: page.locator('div') })).toMatchShot(shown);
  await tab.show();
});
