import { inspect } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { readSchedule } from '../../fixtures/play/read.js';
import { createProject } from '../support/project.js';
import { app } from './apps.js';

const FRAME = { kind: 'frame', at: { method: 'GET', url: '/stream', json: { type: 'word' }, nth: 2 } };
const RESPONSE = { kind: 'response', at: { method: 'POST', url: '/save' } };
const schedule = (...steps: object[]) => JSON.stringify({ schema: 1, test: 'any', steps }, null, 2);

describe('test.use({ schedule })', () => {
  /** Each schedule, and what the page notices under it. */
  const CASES: Record<string, [steps: object[], noticed: string | RegExp]> = {
    cut: [[{ action: 'cut', ...FRAME }], 'one cut saved'],
    lose: [[{ action: 'lose', ...RESPONSE }], 'one twö lost'],
    restart: [[{ action: 'restart', ...FRAME }], 'one twö saved restarted'],
    freeze: [[{ action: 'freeze', ...FRAME }], 'one hidden frozen visible cut saved'],
    split: [[{ action: 'split', ...FRAME }], 'one tw\ufffd\ufffd saved'],
    hide: [[{ action: 'hide', ...FRAME }], 'one hidden twö saved visible'],
    status: [[{ action: 'status', ...RESPONSE, kind: 'request' }], 'one twö 503'],
    offline: [[{ action: 'offline', ...FRAME }], /^(?=.* offline)(?=.* online) one.* cut/],
    reload: [[{ action: 'reload', ...FRAME }], 'reload one twö saved'],
    two: [
      [
        { action: 'lose', ...RESPONSE },
        { action: 'cut', ...FRAME },
      ],
      'one cut lost',
    ],
    unreached: [[{ action: 'delay', kind: 'request', at: { url: '/safe' } }], 'one twö saved'],
  };
  const results = new Map<string, { status: string; error?: { message: string } }>();
  beforeAll(async () => {
    const specs = Object.entries(CASES).map(
      ([name, [, noticed]]) => `test.describe(() => {
        test.use({ schedule: '${name}.json' });
        test('${name}', async ({ page, evidence }) => {
          await page.goto('/');
          await evidence.check('noticed', () => expect(page.locator('p')).toHaveText(${inspect(noticed)}));
        });
      });`,
    );
    // Its next request would meet a dead server, if it did not wait for the restart.
    specs.push(
      `test.describe(() => {
      test.use({ schedule: { schema: 1, test: 'no race', steps: [{ action: 'restart', kind: 'frame', at: { url: '/stream' } }] } });
      test('no race', async ({ page, request, backend, _session }) => {
        await page.goto('/');
        const before = await (await fetch(backend.url() + '/pid')).text();
        await expect.poll(() => _session.host.timeline.events.some(({ kind }) => kind === 'down'), { intervals: [1] }).toBe(true);
        expect(Number(await (await request.get('/pid')).text())).not.toBe(Number(before));
      });
    });`,
      `test.describe(() => {
      test.use({ schedule: { schema: 1, test: 'reconnect', steps: [{ action: 'status', kind: 'response', at: { url: '/live' } }] } });
      test('reconnect', async ({ page }) => {
        await page.goto('/quiet');
        await page.evaluate(() => void (window.source = new EventSource('/live')));
        await page.waitForFunction(() => source.readyState === EventSource.CLOSED);
      });
    });`,
    );
    // The poll is slower than quiet. The page notes each write, and the number of each poll as its answer lands.
    const poll = { method: 'GET', url: '/poll' };
    const until = { quietMs: 100, maxMs: 10_000 };
    const polling = {
      'a poll overtakes a write': [{ kind: 'request', at: { url: '/save' } }, /^\d.* saved/],
      'a stale poll lands last': [{ kind: 'response', at: poll, beforeAction: 3 }, /^saved .*2.* 1/],
    } as const;
    for (const [name, [step, noticed]] of Object.entries(polling)) {
      const steps = [{ action: 'delay', ...step, until, overtakenBy: poll }];
      specs.push(`test.describe(() => {
        test.use({ schedule: ${JSON.stringify({ schema: 1, test: name, steps })} });
        test('${name}', async ({ page }) => {
          await page.goto('/quiet');
          await page.setContent(\`<p></p><button>Save</button><script>
            const ask = (path, method, word) => fetch(path, { method }).then(() => document.querySelector('p').append(word + ' '));
            let polls = 0;
            onmouseover = () => (onmouseover = null, setInterval(() => ask('/poll', 'GET', ++polls), 1500));
            onclick = () => ask('/save', 'POST', 'saved');
          </script>\`);
          await page.getByRole('button').hover();
          await page.getByRole('button').click();
          await expect(page.locator('p')).toHaveText(${inspect(noticed)});
        });
      });`);
    }
    const project = createProject({
      ...app(
        `if (path === '/pid' || path === '/save') return response.end(String(process.pid));
        if (path === '/live') return stream().write('retry: 10\\n\\n');
        if (path === '/quiet') response.setHeader('content-type', 'text/html');
        const word = (text) => 'data: {"type":"word","text":"' + text + '"}\\n\\n';
        if (path === '/stream') return stream().end(word('one') + word('twö'));`,
        `<p></p><script>
        const note = (word) => document.querySelector('p').append(' ' + word);
        document.addEventListener('freeze', () => note('frozen'));
        document.addEventListener('visibilitychange', () => note(document.visibilityState));
        onoffline = ononline = ({ type }) => note(type);
        onload = async () => {
          if (performance.getEntriesByType('navigation')[0].type === 'reload') note('reload');
          const pid = await (await fetch('/pid')).text();
          let text = '';
          try {
            for await (const chunk of (await fetch('/stream')).body) {
              const events = (text += new TextDecoder().decode(chunk)).split('\\n\\n');
              text = events.pop();
              for (const event of events) note(JSON.parse(event.slice(6)).text);
            }
          } catch { note('cut'); }
          const now = await fetch('/save', { method: 'POST' }).then((response) => (response.ok ? response.text() : 503), () => 'lost');
          note(now === pid ? 'saved' : ['lost', 503].includes(now) ? now : 'saved restarted');
        };
        </script>`,
        specs.join('\n'),
      ),
      ...Object.fromEntries(Object.entries(CASES).map(([name, [steps]]) => [`${name}.json`, schedule(...steps)])),
    });
    const { stdout } = await project.playwright(['--reporter=json']);
    const collect = (suite: any): any[] => [...(suite.specs ?? []), ...(suite.suites ?? []).flatMap(collect)];
    for (const spec of collect(JSON.parse(stdout))) results.set(spec.title, spec.tests[0].results[0]);
  });

  test.for([
    ...Object.keys(CASES).slice(0, -1),
    'reconnect',
    'no race',
    'a poll overtakes a write',
    'a stale poll lands last',
  ])('%s reaches the page', (name) => {
    expect(results.get(name)?.status, results.get(name)?.error?.message).toBe('passed');
  });

  test('a point that is never reached fails the test, and shows the nearest traffic', () => {
    expect(results.get('unreached')).toMatchObject({
      status: 'failed',
      error: { message: expect.stringMatching(/never reached: delaying the request \/safe\n.*\/save/s) },
    });
  });
});

describe('a schedule file', () => {
  const project = createProject(app('', '', `test('renamed', () => {});`));
  const DELAY = { action: 'delay', ...FRAME };
  const read = (content: string) => {
    project.write({ 's.json': content });
    return readSchedule(project.path('s.json'));
  };

  test('may have a BOM and CRLF', () => {
    expect(read(`\ufeff${schedule(DELAY).replaceAll('\n', '\r\n')}`).steps).toEqual([DELAY]);
  });

  test.for<[string, string]>([
    ['{ "schema": 1,', 's.json is not UTF-8 JSON'],
    ['{ "schema": 2, "moves": [] }', 's.json has schema 2, and this holdframe reads schema 1'],
    [schedule(), 's.json is not valid at steps.'],
    [schedule({ ...DELAY, action: 'drop' }), 'at steps[0].action'],
    [schedule({ ...DELAY, action: 'lose' }), 'at steps[0].kind. "lose" applies to a response'],
    [schedule(DELAY, { ...DELAY, at: { ulr: '/a' } }), 'at steps[1].at. Unrecognized key: "ulr"'],
    [schedule({ ...DELAY, at: { url: '/a', nth: 0 } }), 'at steps[0].at.nth'],
    [schedule({ ...DELAY, kind: 'request', at: { url: '/a', event: 'done' } }), 'at steps[0].at.event'],
    [schedule({ ...DELAY, action: 'cut', overtakenBy: { url: '/a' } }), 'at steps[0].overtakenBy'],
    [schedule({ ...DELAY, until: { quietMs: 4000 } }), 'at steps[0].until.maxMs'],
  ])('is refused with the file and the field: %#', ([content, message]) => {
    expect(() => read(content)).toThrow(message);
  });

  test.for<[string, string]>([
    ['{}', 'given.json is not valid at schema'],
    [schedule(DELAY), 'the schedule is for "any", and no selected spec has that title'],
  ])('that prove cannot use is a wrong call: %#', async ([content, message]) => {
    project.write({ 'given.json': content });
    const run = await project.holdframe(['prove', '--schedule', 'given.json']);

    expect(run.all).toContain(message);
    expect(run.exitCode).toBe(2);
  });
});
