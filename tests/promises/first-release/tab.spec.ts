import { devices, expect, mergeExpects, mergeTests, test as holdframe, type Sample, type Tab } from 'holdframe';

const test = mergeTests(holdframe).extend<{ hour: number }>({ hour: 3_600_000 });

test.use({ viewport: devices['iPhone 13'].viewport, appOverrides: { env: { GREETING: 'Hi' } } });

test('tabs, watches and shots', async ({ page, tab, evidence, hour }) => {
  await page.clock.install();
  await page.goto('/');
  await page.evaluate("setTimeout(() => (document.title = 'due'), 600_000); listen('/open')");
  await expect(page.getByRole('log')).toHaveText('abc');
  const heading = await tab.watch('h1');
  const alerts = await tab.watch('[role=alert]', { allowEmpty: true });
  const options = { locator: page.getByRole('heading'), mask: [page.getByRole('log')] };
  const before = await evidence.shot('before', options);

  await tab.hide();
  await tab.show({ awayMs: 1000 });
  await tab.freeze({ connections: 'cut' });
  await tab.thaw({ awayMs: hour, fireTimers: true });
  await expect(page).toHaveTitle('due');
  await expect(page.getByRole('log')).toHaveText('abc!');

  const after = await evidence.shot('after', options);
  await evidence.check('the heading is as it was', () =>
    mergeExpects(expect)(after).toMatchShot(before, { maxRatio: 0 }),
  );
  await evidence.check('it always shows', () => expect(heading).toAlways(({ count }: Sample) => count === 1));
  await evidence.check('nothing fails', () => expect(alerts).toNever(({ text }) => text !== ''));
  await evidence.check('it survives', () => expect(page.getByRole('heading')).toSurviveReload({ timeout: 30_000 }));
  expect((await heading.samples())[0]).toEqual({ atMs: expect.any(Number), count: 1, text: 'Hi' });

  const other: Tab = await tab.open('/');
  expect(await evidence.shot('other', { page: other.page })).toEqual({ name: 'other', path: expect.any(String) });
});

test('the backend', async ({ request, backend, gateway }) => {
  const note = async () => (await request.get('/note')).text();
  await backend.restart({ signal: 'SIGTERM' });
  expect(await note()).toBe('seeded');
  await backend.stop({ service: 'model' });
  await backend.start({ service: 'model' });
  await backend.restart({ wipe: true });
  expect(await note()).toBe('none');
  expect(backend.logs('model').match(/listening/g)).toHaveLength(2);
  expect(backend.url()).not.toBe(gateway.url);
  expect(backend.stateDir).toMatch(/^\//);
});
