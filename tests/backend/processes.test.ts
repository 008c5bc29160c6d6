import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { AppConfig } from '../../server/process/config.js';
import { endTree } from '../../server/process/process-tree.js';
import { liveClaims } from '../../server/system/lock.js';
import { digest, scratchDir } from '../../server/system/paths.js';
import { claimPort, isFree } from '../../server/system/ports.js';
import { processInfo } from '../../server/system/processes.js';
import { runSetup } from '../../server/revision/setup.js';
import { ROOT } from '../support/project.js';
import { living, SERVER } from './machine.js';
import { scratch, started } from './stacks.js';

test('30 restarts leak no process, port or descriptor', async () => {
  const { stack, app, get, deaths, close } = await started({ command: SERVER });
  const descriptors = () => readdirSync('/dev/fd').length;
  const pids: number[] = [];
  let early = 0;
  for (let count = 0; count < 30; count++) {
    await app.restart(count % 2 ? 'SIGTERM' : 'SIGKILL', count % 5 === 0);
    pids.push(...(await get('/me')).pids);
    if (count === 5) early = descriptors();
  }
  expect(new Set(pids).size).toBe(30);
  // The client keeps one or two connections to the gateway.
  expect(descriptors()).toBeLessThanOrEqual(early + 4);
  expect(living(pids)).toEqual([pids.at(-1)]);
  await close();
  expect([living(pids), deaths, existsSync(app.stateDir)]).toEqual([[], [], false]);
  for (const url of [app.url, stack.urls.get('app')!]) expect(await isFree(Number(new URL(url).port))).toBe(true);
});

test.for(['SIGTERM', 'SIGKILL'] as const)('%s ends a backend that ignores it, and all its children', async (signal) => {
  const hide = process.platform === 'linux' ? '--fork --hide' : '';
  const { app, get } = await started({ command: `${SERVER} --stubborn ${hide} & wait`, stopTimeoutMs: 500 });
  const { pids } = await get('/me');
  expect(living(pids)).toHaveLength(pids.length);
  await app.stop(signal);
  expect(living(pids)).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'a killed server is reaped, so a lock file with its pid is seen to be stale',
  async () => {
    const { app, get } = await started({ command: `sh -c "${SERVER}; true"; true` });
    const { pids } = await get('/me');
    await app.stop('SIGKILL');
    expect(() => process.kill(pids[0], 0)).toThrow('ESRCH');
  },
);

test('a stranger that has reused the pid of a member, or of its group, is left alone', async () => {
  const stranger = execa('sleep', ['600'], { detached: true, reject: false });
  onTestFinished(() => void stranger.kill());
  const { pid, start } = processInfo(stranger.pid!)!;
  await endTree({ id: 'gone', group: pid, starts: { [pid]: start - 1000 } });
  expect(living([pid])).toEqual([pid]);
  await endTree({ id: 'gone', group: pid, starts: { [pid]: start } });
  expect(living([pid])).toEqual([]);
});

test('a lock whose owner has passed its pid on is free', () => {
  const key = randomUUID();
  writeFileSync(join(scratchDir('locks'), `${digest(key)}.${process.ppid}.0.1`), '');
  expect(liveClaims(key)).toBe(0);
});

test.for([
  { command: SERVER, ending: 'exited with code 3' },
  { command: `${SERVER}; sleep 600`, ending: 'stopped listening on its port' },
])('a crash is a death even if a restart follows at once: $ending', async ({ command, ending }) => {
  const { app, get, deaths } = await started({ command });
  await expect(get('/crash')).rejects.toThrow('fetch failed');
  await app.restart('SIGKILL', false);
  expect(deaths).toEqual([expect.stringMatching(new RegExp(`died unasked: it ${ending}[^]*out of cheese`))]);
});

test.for([
  { name: 'a RegExp on its output', app: { command: SERVER, ready: /listening as/g } },
  { name: 'a backend on localhost', app: { command: SERVER, env: { HOST: 'localhost' }, ready: '/me' } },
  { name: 'Python', app: { command: 'echo {} > me; python3 -m http.server $PORT --bind 127.0.0.1', ready: '/me' } },
  {
    name: 'a service with no port',
    app: { command: SERVER, services: { jobs: { command: 'echo up; cat', ready: /up/ } } },
  },
])('is ready with $name', async ({ app }) => {
  expect(await (await started(app)).get('/me')).toBeTypeOf('object');
});

describe('bad input', () => {
  // A bound of ten minutes shows that the error does not wait for it: the test would time out first.
  const readyTimeoutMs = 600_000;
  test.for<[string, AppConfig, RegExp]>([
    [
      'exits',
      { command: 'echo no database; exit 2', readyTimeoutMs },
      /exited with code 2 before it was ready.\nIts last output:\n {2}no database/,
    ],
    ['does not exist', { command: 'no-such-server', readyTimeoutMs }, /code 127[^]*no-such-server: .*not found/],
    ['goes into the background', { command: `${SERVER} &`, readyTimeoutMs }, /must keep running in the foreground/],
    [
      'ignores PORT',
      { command: 'echo on 3000; cat', readyTimeoutMs: 300 },
      /given as \$PORT.*readyTimeoutMs[^]*on 3000/,
    ],
    [
      'is never healthy',
      { command: SERVER, ready: '/sick', readyTimeoutMs: 2000 },
      /GET \/sick answers 503. Check app.ready/,
    ],
    ['never says so', { command: SERVER, ready: /up/, readyTimeoutMs: 100 }, /its output does not match \/up\//],
    [
      'has a failing service',
      { command: SERVER, services: { model: { command: 'exit 1' } } },
      /The service 'model' \(exit 1\) exited/,
    ],
    [
      'has a failing seed',
      { command: SERVER, seed: () => Promise.reject(new Error('no rows')) },
      /app.seed failed: no rows/,
    ],
    ['has an async env', { command: SERVER, env: (async () => ({})) as never }, /app.env must be .* without a promise/],
  ])('an app that %s', async ([, app, error]) => {
    await expect(started(app)).rejects.toThrow(error);
  });

  test('a set-up that hangs is ended, with its children', async () => {
    const config = { setup: 'sleep 600 & echo $! > child; echo fetching; wait', setupTimeoutMs: 500 };
    await expect(runSetup({ name: 'app', config, cwd: scratch.dir })).rejects.toThrow(
      /raise app.setupTimeoutMs[^]*fetching/,
    );
    expect(living([scratch.read('child').trim()])).toEqual([]);
  });

  test('a gatewayPort that is taken, and a url where nothing runs', async () => {
    const { port, release } = await claimPort();
    onTestFinished(release);
    const url = `http://127.0.0.1:${port}`;
    await expect(started({ url, readyTimeoutMs: 100 })).rejects.toThrow(
      `${url} was not ready after 100 ms: it accepts no`,
    );
    release();
    const squatter = net.createServer().listen(port, '127.0.0.1');
    onTestFinished(() => void squatter.close());
    await expect(started({ command: SERVER, gatewayPort: port })).rejects.toThrow(/another process listens there/);
  });
});

test('processes that claim ports at once never get the same one', async () => {
  // Three claim 40 each of the 192 ports of one slot, and listen on none: chance alone would collide.
  const script = `
    import { claimPort } from './dist/server/system/ports.js';
    const ports = [];
    while (ports.length < 40) ports.push((await claimPort(63)).port);
    console.log(ports.join());
    process.stdin.resume();`;
  const claimers = [1, 2, 3].map(() => execa(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT }));
  const lines = await Promise.all(claimers.map(async (claimer) => (await claimer.iterable().next()).value));
  for (const claimer of claimers) claimer.stdin.end();
  await Promise.all(claimers);
  expect(new Set(lines.join().split(',')).size).toBe(120);
});

describe('a url app', () => {
  async function deployment() {
    const { port, release } = await claimPort();
    const app = {
      url: `http://127.0.0.1:${port}`,
      start: `${SERVER} & echo $! > ${port}.pid`,
      stop: `kill -9 $(cat ${port}.pid)`,
    };
    onTestFinished(release);
    return { app, port };
  }

  test('is started, restarted and stopped by its commands', async () => {
    const { app: config, port } = await deployment();
    const { app, get, close } = await started(config);
    const first = await get('/me');
    await app.restart('SIGKILL', false);
    expect((await get('/me')).pids).not.toEqual(first.pids);
    await close();
    expect(await isFree(port)).toBe(true);
  });

  test('is left running if it was running before', async () => {
    const { app: config, port } = await deployment();
    execaSync(config.start, { shell: true, cwd: scratch.dir, env: { PORT: String(port) }, stdio: 'ignore' });
    onTestFinished(() => void execaSync(config.stop, { shell: true, cwd: scratch.dir }));
    await expect.poll(() => fetch(config.url), { timeout: 30_000 }).toMatchObject({ status: 200 });
    const { app, close } = await started(config);
    await app.stop('SIGKILL');
    await close();
    expect((await fetch(config.url)).status).toBe(200);
  });

  test('with a `stop` that stops nothing fails, instead of passing for a restart', async () => {
    const { app: config } = await deployment();
    const { app } = await started({ ...config, stop: 'true', stopTimeoutMs: 500 });
    await expect(app.restart('SIGKILL', false)).rejects.toThrow(/app.stop \(true\) ran, but .* still answers/);
  });
});
