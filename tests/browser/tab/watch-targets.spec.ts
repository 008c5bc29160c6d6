// tests/tab/browsers.test.ts runs some of these again in full Chromium, where a frame of another site has its own process.
import { expect, type Watch } from 'holdframe';
import { test } from './site.js';

const textsOf = async (watch: Watch) => (await watch.samples()).map(({ text }) => text);

test('a locator is resolved anew in every painted frame', async ({ page, tab, site }) => {
  site.routes['/'] = `<ul id="list"><li>Milk</li><li>Eggs</li></ul>
    <div><template shadowrootmode="open"><p data-testid="total">2</p></template></div>`;
  await page.goto(site.url());
  const eggs = await tab.watch(page.getByRole('listitem').filter({ hasText: 'eggs' }));
  const total = await tab.watch(page.getByTestId('total'));
  await page.evaluate(`(async () => {
    for (const html of ['<li>Milk</li>', '<li>Six eggs</li><li>Milk</li>']) {
      await new Promise(requestAnimationFrame);
      list.innerHTML = html;
    }
  })()`);
  expect(await textsOf(eggs)).toEqual(['Eggs', '', 'Six eggs']);
  await page.reload();
  expect((await textsOf(eggs)).at(-1)).toBe('Eggs');
  expect(await textsOf(total)).toEqual(['2']);
});

for (const host of ['127.0.0.1', 'localhost']) {
  test(`sees into a frame of ${host === 'localhost' ? 'another site' : 'its origin'}`, async ({ page, tab, site }) => {
    const at = (path: string) => site.url(path).replace('127.0.0.1', host);
    site.routes['/ad'] = '<p>ad</p>';
    site.routes['/chat'] = '<body style="margin: 0"><p id="p" style="margin: 0; height: 20px">one</p>';
    site.routes['/next'] = '<p>next</p>';
    site.routes['/'] =
      `<p>top</p><iframe id="ad" src="${at('/ad')}"></iframe><iframe hidden src="${at('/ad')}"></iframe>
      <iframe id="chat" name="chat" src="${at('/chat')}" style="position: fixed; top: 300px; left: 50px; border: 0"></iframe>`;
    await page.goto(site.url());
    const frame = page.frame('chat')!;
    const everywhere = await tab.watch('p');
    const inChat = [await tab.watch(page.frameLocator('#chat').locator('p')), await tab.watch(frame.locator('p'))];
    const onTop = await tab.watch(page.locator('p'));
    expect(await textsOf(everywhere)).toEqual(['top\nad\none']);

    // Frames that share a process get animation callbacks for each other's paints. So each text stays for several.
    await frame.evaluate(`(async () => {
      for (const text of ['flash', 'two']) {
        p.textContent = text;
        for (let turn = 0; turn < 8; turn++) await new Promise(requestAnimationFrame);
      }
    })()`);
    for (const watch of inChat) await expect.poll(() => textsOf(watch)).toEqual(['one', 'flash', 'two']);
    const failure = await expect(inChat[0]!)
      .toNever(({ text }) => text === 'flash')
      .catch((error) => error.matcherResult);
    expect(failure).toMatchObject({ expected: 'one', received: 'flash' });
    expect(failure.badFrame).toMatchObject({ tab: 0, box: { x: 50, y: 300, width: 300, height: 20 } });

    await page.evaluate('ad.remove()');
    await expect.poll(async () => (await textsOf(everywhere)).slice(3)).toEqual(['top\ntwo']);
    await frame.goto(at('/next'));
    await expect.poll(async () => (await textsOf(inChat[0]!)).at(-1)).toBe('next');
    await page.evaluate('document.querySelector("#chat").remove()');
    expect((await textsOf(everywhere)).at(-1)).toBe('top');
    expect(await textsOf(onTop)).toEqual(['top']);
  });
}

test('a match that vanished is placed where it last was', async ({ page, tab }) => {
  await page.setContent(
    '<p id="p" style="position: fixed; margin: 0; inset: 10px; width: 80px; height: 30px">here</p>',
  );
  const watch = await tab.watch('p');
  await page.evaluate("p.style.top = '200px'");
  await watch.samples();
  await page.evaluate('p.remove()');
  const failure = await expect(watch)
    .toAlways(({ count }) => count === 1)
    .catch((error) => error.matcherResult);
  expect(failure).toMatchObject({ expected: 'here', received: '(nothing)' });
  expect(failure.badFrame).toMatchObject({ open: true, box: { x: 10, y: 200, width: 80, height: 30 } });
});

test('says so where a match cannot be read as text', async ({ page, tab }) => {
  await page.setContent('<div><canvas>fallback</canvas></div><main><iframe srcdoc="inside"></iframe></main>');
  for (const css of ['canvas', 'div']) {
    const watch = await tab.watch(css);
    expect(await watch.samples()).toMatchObject([{ count: 1, text: '', unreadable: 'canvas' }]);
    await expect(expect(watch).toNever(({ text }) => text === 'NaN')).rejects.toThrow(
      'matches a <canvas>, whose content cannot be read as text',
    );
    await expect(watch).toAlways(({ count }) => count === 1);
  }
  expect(await textsOf(await tab.watch('main'))).toEqual(['inside']);
});
