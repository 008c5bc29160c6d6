// What holdframe reads from Playwright's messages and steps, each case as a real test.
import { beforeAll, expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { recordsOf, type Ran } from '../evidence/records.js';

const inCheck = (body: string) => `await evidence.check('it holds', async () => { ${body} });`;
const FAILS = inCheck('return false;');
const P = "page.locator('p')";
// A web-first assertion must get one look at the page, also on a loaded machine.
const SOON = '{ timeout: 700 }';

const REPRODUCES: Record<string, string> = {
  'returning false': FAILS,
  'a plain assertion': inCheck('expect(1).toBe(2);'),
  'a soft assertion': inCheck('expect.soft(1).toBe(2);'),
  'node:assert': inCheck('assert.equal(1, 2);'),
  'a wrong text': inCheck(`await expect(${P}).toHaveText('other', ${SOON});`),
  'a wrong count': inCheck(`await expect(page.locator('li')).toHaveCount(1, ${SOON});`),
  'an element that stays': inCheck(`await expect(${P}).toBeHidden(${SOON});`),
  'a wrong title': inCheck(`await expect(page).toHaveTitle('other', ${SOON});`),
  'a wrong URL': inCheck(`await expect(page).toHaveURL((url) => url.pathname === '/other', ${SOON});`),
  'a wrong ARIA tree': inCheck(`await expect(page.locator('body')).toMatchAriaSnapshot('- button', ${SOON});`),
  'a message of its own': inCheck(`await expect.poll(() => 1, { message: 'mine', timeout: 200 }).toBe(2);`),
  'an assertion in toPass': inCheck(`await expect(() => expect(1).toBe(2)).toPass({ timeout: 200 });`),
  'a bad frame': inCheck(`await expect(await tab.watch('p')).toNever(({ count }) => count === 1);`),
  'two shots that differ': inCheck(`const shot = await evidence.shot('one'); expect(shot).not.toMatchShot(shot);`),
  'a check, then a failed click': `${FAILS} await page.locator('.gone').click({ timeout: 50 });`,
  'a check on a frozen tab that is left so': `await tab.freeze(); ${inCheck(`await expect(${P}).toHaveText('other', ${SOON});`)}`,
};

const NOT_FOUND: Record<string, string> = {
  'a missing element': inCheck(`await expect(page.locator('.gone')).toBeVisible(${SOON});`),
  'no element to count': inCheck(`await expect(page.locator('.gone')).toHaveCount(2, ${SOON});`),
  'nothing to reload': inCheck(`await expect(page.locator('.gone')).toSurviveReload({ timeout: 50 });`),
  'an allowed empty watch': inCheck(
    `await expect(await tab.watch('.gone', { allowEmpty: true })).toAlways(({ count }) => count > 0);`,
  ),
};

const BROKEN: Record<string, [string, string]> = {
  'a failed precondition': [`expect(1).toBe(2); ${FAILS}`, 'toBe'],
  'a soft precondition': [`expect.soft(1).toBe(2); ${FAILS}`, 'toBe'],
  'a click in a check': [inCheck(`await page.locator('.gone').click({ timeout: 50 });`), 'Timeout 50ms'],
  'a test time-out in a check': [
    `test.setTimeout(1); ${inCheck(`await expect(${P}).toHaveText('other');`)}`,
    'Test timeout',
  ],
  'a test time-out in toPass': [
    `test.setTimeout(Date.now() - test.info()._startWallTime + 700); ${inCheck('await expect(() => expect(1).toBe(2)).toPass();')}`,
    'Test timeout',
  ],
  'a bad selector': [inCheck(`await expect(page.locator('p[')).toBeVisible();`), 'p['],
  'a soft bad selector': [inCheck(`await expect.soft(page.locator('p[')).toHaveCount(1);`), 'p['],
  'a strict-mode violation': [inCheck(`await expect(page.locator('li')).toBeVisible();`), 'strict mode violation'],
  'a strict-mode violation in toPass': [
    inCheck(`await expect(() => expect(page.locator('li')).toBeVisible()).toPass(${SOON});`),
    'while waiting on the predicate',
  ],
  'a matcher on the wrong element': [inCheck(`await expect(${P}).toHaveValue('x');`), 'Not an input'],
  'a closed page': [inCheck(`await page.close(); await expect(${P}).toBeVisible();`), 'could not be made'],
  'an empty watch that would pass': [
    inCheck(`await expect(await tab.watch('.gone')).toNever(() => false);`),
    'Empty watch',
  ],
  'an empty watch that would fail': [
    inCheck(`await expect.soft(await tab.watch('.gone')).toNever(() => true);`),
    'Empty watch',
  ],
  'a TypeError': [inCheck('null.length;'), 'null'],
  'a TypeError that the spec catches': [`try { ${inCheck('null.length;')} } catch {} ${FAILS}`, 'could not be made'],
  'a TypeError in toPass': [inCheck('await expect(() => null.length).toPass({ timeout: 200 });'), 'null'],
  'a TypeError in poll': [inCheck('await expect.poll(() => null.length).toBe(1);'), 'null'],
  'a TypeError in resolves': [inCheck('await expect((async () => null.length)()).resolves.toBe(1);'), 'null'],
  'a TypeError in toHaveURL': [inCheck('await expect(page).toHaveURL(() => null.length);'), 'toHaveURL'],
  "a TypeError in a watch's predicate": [
    inCheck(`await expect(await tab.watch('p')).toAlways(() => null.length);`),
    'null',
  ],
  'an expect with no matcher': [inCheck('return expect(1);'), 'no matcher'],
  'a matcher that is not called': [inCheck(`return expect(${P}).toBeVisible;`), 'without calling'],
  'a check that is not awaited': [
    `void evidence.check('late', () => expect.poll(() => 1).toBe(2));`,
    'ended before the check "late"',
  ],
  'an assertion that its check does not await': [
    inCheck(`void expect(${P}).toHaveText('other').catch(() => {});`),
    'ended before the check "it holds"',
  ],
  'a click that outlasts the test': [
    `test.setTimeout(Date.now() - test.info()._startWallTime + 500); await page.locator('.gone').click();`,
    "Click locator('.gone') never finished",
  ],
  'a @guard with no assertion': ['', 'made no check'],
  'a freeze that takes no effect': [
    `const session = await page.context().newCDPSession(page);
     await session.send('Emulation.setFocusEmulationEnabled', { enabled: true });
     await tab.freeze().catch(() => {}); ${FAILS}`,
    'The freeze did not take effect',
  ],
  "a freeze without Playwright's session": [
    `const connection = page._connection; const { toImpl } = connection; connection.toImpl = undefined;
     await tab.freeze().finally(() => (connection.toImpl = toImpl));`,
    "Cannot reach Playwright's own DevTools session",
  ],
  'a reload while frozen': [`await tab.freeze(); await page.reload(); await tab.thaw();`, 'The page ran while'],
  'a screenshot that wakes a tab which is never thawed': [
    `await tab.freeze(); await (await page.context().newCDPSession(page)).send('Page.captureScreenshot'); ${FAILS}`,
    'The page ran while',
  ],
};

const OTHERS: Record<string, string> = {
  passes: `${inCheck('await expect.poll(() => count++).toBe(1);')} await tab.freeze(); await tab.thaw({ awayMs: 2000 });`,
  'a @guard with a bare expect': 'expect(1).toBe(1);',
  'a @guard with node:assert': inCheck('assert.ok(1); return null;'),
  'types passwords': `
    await page.setContent('<input id=a type=password><input id=b type=password readonly>');
    await page.locator('#a').fill('typed-first');
    ${inCheck(`expect(await page.locator('#a').inputValue()).toBe('');`)}
    await page.locator('#b').fill('typed-second', ${SOON}).catch((error) => evidence.check('b', () => assert.fail(error.message + ' typed-second')));`,
  skips: inCheck(`test.skip(true, 'not today');`),
  'goes on': `${FAILS} await evidence.check('next', () => true); await evidence.shot('end');`,
  'is too wide': `await page.goto(url); await page.setContent('<p style="width: 2000px">wide</p>');`,
  'has secrets': `
    await Promise.all([page.waitForEvent('pageerror'), page.goto(url + '/throws?token=in-query')]);
    ${inCheck(`await expect(await page.request.get(url + '/404?key=in-query', { headers: { 'x-key': 'in-header' } })).toBeOK();`)}
    ${inCheck(`expect('sk-planted in ' + import.meta.filename).toBe('');`)}`,
};

const bodies = {
  ...REPRODUCES,
  ...NOT_FOUND,
  ...Object.fromEntries(Object.entries(BROKEN).map(([title, [body]]) => [title, body])),
  ...OTHERS,
};

const project = createProject({
  'playwright.config.js': `import { defineConfig } from 'holdframe';
    export default defineConfig({ use: { redact: [/sk-\\w+/] } });`,
  'cases.spec.js': `import assert from 'node:assert';
    import { createServer } from 'node:http';
    import { test, expect } from 'holdframe';
    let count = 0, url;
    const server = createServer((request, response) => {
      response.writeHead(request.url.startsWith('/404') ? 404 : 200, { 'content-type': 'text/html' });
      response.end(request.url.startsWith('/throws') ? '<script>throw new RangeError("sk-planted")</script>' : 'no meta tag');
    }).unref();
    test.beforeEach(async ({ page }) => {
      if (!url) await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
      url = 'http://127.0.0.1:' + server.address().port;
      await page.setContent('<p>text</p><li>one</li><li>two</li>');
    });
    // A worker outlives a failure that was expected, which halves the time of this run.
    test.afterEach(({}, info) => { if (info.status === 'failed') info.expectedStatus = 'failed'; });
    ${Object.entries(bodies)
      .map(([title, body]) => `test(${JSON.stringify(title)}, async ({ page, tab, evidence }) => { ${body} });`)
      .join('\n')}
    test.describe(() => {
      test.use({ viewport: { width: 390, height: 844 }, isMobile: true });
      test('has no viewport tag', ({ page }) => page.goto(url));
    });`,
});

let ran: Record<string, Ran>;
beforeAll(async () => void (ran = await recordsOf(project, ['--project=desktop'])));

test.each(Object.keys({ ...REPRODUCES, ...NOT_FOUND }))('%s is check-failed', (title) => {
  const { record, status } = ran[title]!;
  expect([status, record.outcome, record.reason]).toEqual(['failed', 'check-failed', undefined]);
  expect(record.checks[0]).toMatchObject({ name: 'it holds', passed: false, message: expect.any(String) });
  expect(record.checks[0]!.notFound ?? false).toBe(title in NOT_FOUND);
});

test.each(Object.entries(BROKEN))('%s is broken', (title, [, reason]) => {
  expect(ran[title]!.record).toMatchObject({ outcome: 'broken', reason: expect.stringContaining(reason) });
  expect(ran[title]!.status).not.toBe('passed');
});

test('checks and freezes are named steps, and are on the timeline', () => {
  const { record, steps } = ran.passes!;
  expect(record).toMatchObject({ outcome: 'passed', warnings: [], viewport: { width: 1440, height: 900 } });
  expect(steps).toEqual(['Check: it holds', 'Freeze the tab', 'Thaw the tab after 2 s away']);
  expect(record.timeline).toMatchObject([
    { kind: 'check', failed: false },
    { kind: 'freeze', detail: '2 s away', endMs: expect.any(Number) },
  ]);
});

test('a skip inside a check is a skip', () => {
  expect(ran.skips!.record).toMatchObject({ outcome: 'skipped', reason: 'not today' });
});

test('the spec goes on after a failed check', () => {
  expect(ran['goes on']!.record).toMatchObject({
    checks: [{ passed: false }, { name: 'next', passed: true }],
    shots: [{ name: 'end' }],
  });
});

test('a bad frame is recorded', () => {
  const { checks, timeline } = ran['a bad frame']!.record;
  expect(checks[0]!.badFrame).toMatchObject({ count: 1, text: 'text', durationMs: expect.any(Number) });
  expect(timeline.map(({ kind }) => kind)).toContain('bad-frame');
});

test('a page that is wider than its viewport gets a warning', () => {
  expect(ran['is too wide']!.record.warnings).toEqual([expect.stringMatching(/20\d\d px wide.*1440 px\.$/)]);
  expect(ran['has no viewport tag']!.record.warnings).toEqual([
    expect.stringMatching(/980 px wide.*<meta name="viewport"/),
  ]);
});

test('the record has page errors, and no secret or path', () => {
  const { record } = ran['has secrets']!;
  expect(record).toMatchObject({ outcome: 'check-failed', facts: { uncaught: [{ text: 'RangeError: [redacted]' }] } });
  expect(record.checks[0]!.message).toContain('/404?key=[redacted]');
  expect(record.checks[1]!.message).toContain('[redacted] in ./cases.spec.js');
  expect(JSON.stringify(record)).not.toMatch(/in-query|in-header|sk-planted|holdframe-test-|user-agent/);
});

test.each(['a @guard with a bare expect', 'a @guard with node:assert'])('%s passes', (title) => {
  expect(ran[title]!.record.outcome).toBe('passed');
});

test('what is typed into a password field is a secret, whether the fill works or fails', () => {
  const [filled, refused] = ran['types passwords']!.record.checks;
  expect(filled!.message).toContain('Received: "[redacted]"');
  expect(refused!.message).toMatch(/fill\(…\).* \[redacted]$/s);
});
