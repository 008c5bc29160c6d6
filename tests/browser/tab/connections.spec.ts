import { expect, test } from 'holdframe';
import { logOf } from './site.js';

test.use({ app: { command: 'node tab/server.js' } });

for (const [connections, last] of [
  ['keep', ['two']],
  ['cut', ['error']],
  ['stall', []],
] as const) {
  test(`connections: '${connections}' acts on the frozen tab only`, async ({ page, tab, gateway, request }) => {
    await page.goto('/');
    const other = await tab.open('/');
    for (const each of [page, other.page]) await expect.poll(() => logOf(each)).toEqual(['one']);
    await tab.freeze({ connections });
    await request.post('/say/two');
    await expect.poll(() => logOf(other.page)).toEqual(['one', 'two']);
    expect(await logOf(page)).toEqual(['one', 'hidden']);
    await tab.thaw();
    await gateway.idle();
    await expect.poll(() => logOf(page)).toEqual(['one', 'hidden', 'visible', ...last]);
  });
}

test('toSurviveReload fails on text that comes back, and then changes', async ({ page, gateway }) => {
  await page.goto('/#load');
  await gateway.idle();
  const fresh = gateway.holdResponse('/loads');
  const survives = expect(page.locator('p')).toSurviveReload({ timeout: 2000 });
  const fails = expect(survives).rejects.toThrow('Before: "cached"\nAfter:  "changed"');
  await fresh.release();
  await fails;
});
