// One real `prove` with a spec for each way in which a fact reaches the tables of tests/verdicts/.
import { beforeAll, expect, test } from 'vitest';
import type { Scenario, Verdict } from '../../runner/results.js';
import { spellingsOf } from '../evidence/spellings.js';
import { createProject } from '../support/project.js';
import { byTitle, config, everythingIn, proven, spec } from './tiny.js';

const PLANTED = 'f0e1d2c3b4';

/** The page shows `?old=` or `?new=`, as $STATE says, and runs it as a script when the reply comes. */
const SERVER = `
import { createServer } from 'node:http';
const { STATE, API_KEY, DB_URL, HOME_TOKEN } = process.env;
createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://app');
  const send = (type, body, status = 200) => response.writeHead(status, { 'content-type': type }).end(body);
  if (pathname === '/die') {
    console.error('refused', API_KEY, Buffer.from('me:' + API_KEY).toString('base64'), new URL(DB_URL).password, HOME_TOKEN);
    process.exit(3);
  }
  if (pathname === '/bundle.js') return send('text/javascript', '', STATE === 'old' ? 404 : 200);
  if (pathname === '/login') response.setHeader('set-cookie', 'sid=cookie-${PLANTED}').setHeader('x-api-key', 'header-${PLANTED}');
  if (pathname === '/login') return send('application/json', '{"access_token":"body-${PLANTED}"}');
  if (pathname === '/reply') return send('text/event-stream', 'data: {"client_secret":"frame-${PLANTED}"}\\n\\n');
  send('text/html', '<meta name="viewport" content="width=device-width"><h1>' + STATE + '</h1><p>a</p>' +
    (pathname === '/built' ? '<script src="/bundle.js"></script>' : '') +
    '<script>const p = document.querySelector("p"); const ask = () => fetch("/reply").then((r) => r.text()).then(() => {' +
    (searchParams.get(STATE) ?? '') + '})</script><button onclick="ask()">Ask</button>', pathname === '/500' && STATE === 'new' ? 500 : 200);
}).listen(process.env.PORT);
`;

const BLANKS = `p.hidden = true`;
const open = (path = '/', scripts = {}) =>
  `await page.goto(${JSON.stringify(`${path}?${new URLSearchParams(scripts).toString()}`)});`;
const RACE = `const reply = gateway.holdFrame('/reply'); await page.click('button'); await reply.release();`;
const IS_NEW = `await evidence.check('it is new', async () => (await page.innerText('h1')) === 'new');`;
const watched = (scripts: object, options = '', then = '') => `${open('/', scripts)} const rows = await tab.watch('p');
  ${RACE} await gateway.idle(); await evidence.check('it stays', () => expect(rows).toAlways((s) => s.count === 1, ${options})); ${then}`;
const THROWS = { old: BLANKS, new: 'throw new Error("typo 17")' };
const LATER = { old: BLANKS, new: `window.later = () => { ${BLANKS} }` };
const SPOIL = `await page.evaluate('window.later?.()'); await page.locator('p').waitFor({ state: 'hidden' });`;

const CASES: Record<string, [body: string, verdict: Verdict, reason?: RegExp, use?: string]> = {
  'an honest race': [`${open()} ${RACE} ${IS_NEW}`, 'proven'],
  'a check ahead of the fault': [`${open()} ${IS_NEW} ${RACE}`, 'broken', /^before: .*before any fault/],
  'a misspelt optional barrier': [
    `gateway.holdFrame('/replay', { optional: true }); ${open()} ${IS_NEW}`,
    'broken',
    /^No fault took effect.*replay/,
  ],
  'a required barrier that is never reached': [
    `if (await isOld(page)) gateway.holdResponse('/never'); ${IS_NEW}`,
    'broken',
    /^before: .*never reached/,
  ],
  'a bundle that before lacks': [`${open('/built')} ${RACE} ${IS_NEW}`, 'broken', /^before: .*bundle.js failed/],
  'a 500 page after': [`${open('/500')} await tab.hide(); ${IS_NEW}`, 'broken', /^after: .*status 500/],
  'a fix that throws': [watched(THROWS), 'broken', /^after: .*typo 17/],
  'a fix whose error is allowed': [watched(THROWS), 'proven', undefined, `{ allowPageErrors: ['typo'] }`],
  'a fix that only delays the bad frame': [watched(LATER, '', SPOIL), 'proven'],
  'the same, judged to the end': [watched(LATER, `{ until: 'end' }`, SPOIL), 'not-fixed'],
  'a watch in a hidden tab': [
    `const old = await isOld(page); const rows = await tab.watch('p'); await tab.hide();
    await evidence.check('it stays', () => !old && expect(rows).toAlways((s) => s.count === 1));`,
    'broken',
    /^after: .*its tab was hidden/,
  ],
  'a backend that dies': [
    `if (await isOld(page)) { await request.get('/die').catch(() => {}); await new Promise(() => {}); }`,
    'broken',
    /^before: .*refused \[redacted] .*\[redacted].* \[redacted] \[redacted]/s,
  ],
  'a worker that dies after the check': [
    `const old = await isOld(page); ${IS_NEW} if (old) process.exit(1);`,
    'broken',
    /worker process exited/,
  ],
  'an app that does not start': [
    '',
    'broken',
    /^before: .*no database/s,
    `{ appOverrides: { command: 'test "$STATE" = new && node server.js || { echo no database; exit 1; }' } }`,
  ],
  'a look at the side': [
    `await evidence.check('it is after', () => !Object.values(process.env).some((value) => value.includes('"before"')));`,
    'not-reproduced',
  ],
  'secrets in traffic': [
    `${open()} ${RACE}
    await page.evaluate(async () => {
      await fetch('/login?token=query-${PLANTED}', { method: 'POST', body: '{"password":"json \\\\"-${PLANTED}"}' });
      await fetch('/login', { method: 'POST', body: new URLSearchParams({ passwd: 'form &-${PLANTED}' }) });
    });
    const seen = gateway.requests().map((entry) => [entry, entry.response?.text, entry.response?.headers]);
    await evidence.check('nothing was sent', () => expect([seen, gateway.frames()]).toEqual([]));`,
    'not-fixed',
  ],
};

const specs = Object.entries(CASES).map(
  ([title, [body, , , use = '{}']]) => `test.describe(() => { test.use(${use});
    test('${title}', async ({ page, request, gateway, tab, evidence }) => { ${body} }); });`,
);
const OTHERS = `
test.describe(() => {
  test.beforeEach(async ({ page }) => { if (await isOld(page)) throw new Error('no login'); });
  ${proven('a hook')}
});
test.describe(() => {
  test.describe.configure({ retries: 1 });
  test('a retry', ({ evidence }, { retry }) => evidence.check('it is a retry', () => retry > 0));
});`;
const USE = `app: { command: 'node server.js', env: { API_KEY: 'env-${PLANTED}' } },
  revisions: { before: { env: { STATE: 'old', DB_URL: 'pg://me:url-${PLANTED}@db' } }, after: { env: { STATE: 'new' } } },`;

const project = createProject({
  'server.js': SERVER,
  'playwright.config.js': config(USE),
  'a.spec.js': spec(specs.join('\n') + OTHERS),
});
let scenarios: Record<string, Scenario>;
let terminal: string;
beforeAll(async () => {
  const run = await project.holdframe(['prove', '--repeat', '1'], { env: { HOME_TOKEN: `inherited-${PLANTED}` } });
  expect(run.exitCode, run.all).toBe(1);
  terminal = run.all;
  scenarios = byTitle(project.results());
});

test.each(Object.entries(CASES))('%s', (title, [, verdict, reason]) => {
  expect([scenarios[title]!.verdict, scenarios[title]!.reason]).toEqual([
    verdict,
    reason && expect.stringMatching(reason),
  ]);
});

test('a failed hook is broken, and a retry does not turn a failure into a pass', () => {
  expect(scenarios['a hook']).toMatchObject({
    verdict: 'broken',
    reason: expect.stringMatching(/^before: .*no login/),
  });
  expect(scenarios['a retry']!.verdict).toBe('not-fixed');
});

test.each(['luck and left-over state are not ruled out', 'passed, but went bad before the spec'])(
  'the terminal, the summary and the report say "%s"',
  (note) => {
    const files = ['summary.md', 'report.html'].map((file) => project.read(`artifacts/latest/${file}`));
    for (const text of [terminal, ...files]) expect(text.replaceAll('\\', '')).toContain(note);
  },
);

test('no planted secret is in the terminal or in any file that was written, in any spelling', () => {
  expect(scenarios['secrets in traffic']!.after.runs[0]!.checks[0]!.message).toContain('access_token');
  const written = [terminal, ...['artifacts', 'test-results'].flatMap((dir) => everythingIn(project.path(dir)))];
  const decoded = written.map((text) => text.replace(/[\w+/]{16,}/g, (word) => Buffer.from(word, 'base64').toString()));
  const leaks = [...written, ...decoded].filter((text) => spellingsOf(PLANTED).some((secret) => text.includes(secret)));
  expect(leaks.map((text) => text.slice(0, 80))).toEqual([]);
});
