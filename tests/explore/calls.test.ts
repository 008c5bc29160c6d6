import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { FullProject } from '@playwright/test';
import { expect, onTestFinished, test, vi } from 'vitest';
import { refuseRemote, refuseRemoteConfig } from '../../fixtures/app/guards.js';
import { parseDuration, parseFaults, parseOracles } from '../../runner/commands/explore.js';
import { readAccepted, settingsOf, type ExploreCall } from '../../runner/explore/call.js';
import { codeOf, Memory } from '../../runner/explore/memory.js';
import type { Plan } from '../../runner/playwright/messages.js';
import type { Search } from '../../runner/search/search.js';
import type { Stack } from '../../server/process/stack.js';
import { isLoopback } from '../../server/proxy/origins.js';
import { config } from '../cli/tiny.js';
import { createProject } from '../support/project.js';
import { app } from './apps.js';

test('every suite gets the mild faults, every oracle and one first pass', () => {
  const defaults = (call = {}) => settingsOf({ depth: 1, ...call } as ExploreCall, {});

  expect(defaults()).toMatchObject({ faults: { length: 6 }, oracles: { length: 6 }, thorough: false });
  expect(defaults({ time: 9000 })).toMatchObject({ budget: Infinity, deadlineMs: 9000, thorough: true });
});

test('lists and times are read, or refused with what would do', () => {
  expect(parseFaults('mild, cut,-hide')?.list).toEqual(['delay', 'overtake', 'repeat', 'leave', 'split', 'cut']);
  expect(parseFaults('all')?.list).toHaveLength(13);
  expect(parseOracles('-reload,-writes')).toEqual(['ending', 'flicker', 'assertion', 'errors']);
  expect(parseOracles('none')).toEqual([]);
  expect(['90s', '1h30m', '0.5m'].map(parseDuration)).toEqual([90_000, 5_400_000, 30_000]);

  expect(() => parseFaults('delay,drop')).toThrow("'drop' is not a fault. Use delay,overtake,repeat,leave,split");
  expect(() => parseFaults('-all')).toThrow('leaves no fault');
  expect(() => parseOracles('constructor')).toThrow('is not an oracle');
  for (const text of ['10', '0s', '5 min', '']) expect(() => parseDuration(text)).toThrow('such as 90s');
});

test('accepted findings are read as people save them', () => {
  const project = createProject({ 'good.json': '\ufeff{\r\n"1a2b3c-4d5e6f": "known"\r\n}', 'bad.json': '["1a2b3c"]' });

  expect(readAccepted(project.path('good.json'))).toEqual({ '1a2b3c-4d5e6f': 'known' });
  expect(() => readAccepted(project.path('bad.json'))).toThrow('by the id that `explore` prints');
  expect(() => readAccepted(project.path('none.json'))).toThrow('does not exist');
});

test('an app or a service beyond this machine is refused', () => {
  const local = ['localhost:3000', 'app.localhost', '127.0.0.2', '[::1]', '0.0.0.0'];
  expect(
    [...local, 'localhost.test', '127.0.0.1.test'].filter((host) => isLoopback(new URL(`http://${host}`))),
  ).toEqual(local);

  const stack = { services: [{ plan: { name: 'model', config: { url: 'https://model.test/v1' } } }], urls: new Map() };
  expect(() => refuseRemote(stack as Stack)).toThrow(/'model' is at https:\/\/model.test, .* --allow-remote/);

  const projects = ['localhost', 'staging.test'].map((name) => ({ name, use: { baseURL: `https://${name}` } }));
  const refuse = (from: number) => refuseRemoteConfig(projects.slice(from) as FullProject[]);
  expect(() => refuse(1)).toThrow('The app is at https://staging.test');
  expect(() => refuse(0)).not.toThrow();
});

test.for([true, false])('a search is remembered for as long as the code is the same (git: %s)', async (git) => {
  const project = createProject({ 'app.js': 'one' }, { git });
  vi.stubEnv('HOLDFRAME_CACHE_DIR', project.path('../cache'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const call = { out: project.path('out') } as ExploreCall;
  const resume = async () => {
    const memory = new Memory(call.out);
    const code = await codeOf({ configDir: project.dir } as Plan, call);
    const answer = memory.open(code, true) ?? memory.kept.settled.size;
    memory.kept.settled.add('a batch');
    memory.keep(code, { cases: { found: [] }, tests: [] } as unknown as Search);
    return answer;
  };

  expect(await resume()).toBe('nothing');
  project.write({ 'out/findings.json': '{}' });
  expect(await resume()).toBe(1);
  for (const file of ['app.js', 'new.js']) {
    project.write({ [file]: 'two' });
    expect(await resume()).toBe('changed');
  }
});

test('a wait that runs out during a hold is discarded', async () => {
  const journey = `test('hurry', async ({ page, _session }) => {
    await page.goto('/');
    const answered = page.evaluate(() => fetch('/slow').then(() => true));
    const held = new Promise((resolve) => _session.observe({ changed: () => _session.barriers.holding().length && resolve() }));
    // It stands for a short time-out, which a busy machine would run out of in the baselines too.
    if (!(await Promise.race([answered, held]))) throw new Error('Timeout 100ms exceeded.');
  });`;
  const project = createProject(app('', '<p>ready</p>', journey));
  const run = await project.holdframe(['explore', '--faults', 'delay']);

  expect(run.all).toContain('discarded: the test itself could not bear the hold');
  expect(JSON.parse(project.read('artifacts/explore/findings.json')).tried).toContainEqual(
    expect.objectContaining({ result: 'discarded' }),
  );
});

test.for([
  ['restart', "The `restart` fault cannot stop 'app', which runs at a `url`."],
  ['cut', 'There was no point to try'],
])('%s on an app that runs at a url and streams nothing is exit code 2', async ([fault, message]) => {
  const server = createServer((_, response) => response.end('up')).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const project = createProject({
    ...app('', '', `test('ask', ({ request }) => request.post('/api').then(() => {}));`),
    'playwright.config.js': config(`app: { url: 'http://127.0.0.1:${(server.address() as AddressInfo).port}' }`),
  });
  const run = await project.holdframe(['explore', '--faults', fault!]);

  expect(run.all).toContain(message);
  expect(run.exitCode).toBe(2);
});

test('a write to another machine is noticed, however it is addressed and however it ends', async () => {
  // The other machines are names that only this proxy answers to.
  const answer = createServer(({ url, socket }, response) =>
    url!.endsWith('/drop') ? socket.destroy() : response.end(),
  );
  answer.on('connect', (_, socket) => (socket.write('HTTP/1.1 200 OK\r\n\r\n'), answer.emit('connection', socket)));
  onTestFinished(() => void answer.close());
  await once(answer.listen(0, '127.0.0.1'), 'listening');
  const tests = `test.use({ proxy: { server: 'http://127.0.0.1:${(answer.address() as AddressInfo).port}' } });
    test('writes', async ({ page, playwright, browser }) => {
      await page.goto('/');
      const api = await playwright.request.newContext({ baseURL: 'http://api.test' });
      const other = await browser.newContext({ baseURL: 'http://context.test' });
      await api.post('/orders');
      await other.request.post('/orders');
      await api.get('http://read.test/');
      await api.post('http://dropped.test/drop').catch(() => {});
      await page.evaluate(() => fetch('http://page.test/drop', { method: 'POST' }).catch(() => {}));
    });
    test.describe(() => {
      test.use({ allowedHosts: [] });
      test('is blocked', async ({ page, request }) => {
        await page.goto('/');
        await request.post('http://blocked.test/').catch(() => {});
        await page.evaluate(() => fetch('http://blocked.test/', { method: 'POST' }).catch(() => {}));
      });
    });`;
  const project = createProject(app('', '<p>ready</p>', tests));
  const run = await project.holdframe(['explore', '--faults', 'cut', '--oracles', 'none']);

  const { skipped } = JSON.parse(project.read('artifacts/explore/findings.json'));
  expect(skipped, run.all).toMatchObject([{ title: 'writes', code: 'writes-elsewhere' }]);
  expect(skipped[0].reason.match(/\w+\.test/g)).toEqual(['api.test', 'context.test', 'dropped.test', 'page.test']);
});
