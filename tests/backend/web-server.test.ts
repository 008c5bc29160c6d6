import { existsSync, mkdirSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { KEEPER_ENV, keepServers, socketOf, type Keeper } from '../../server/process/keeper.js';
import { accepts, whyUnavailable } from '../../server/process/ready.js';
import { appOfWebServers, reusableAt, type WebServer } from '../../server/process/web-server.js';
import { claimPort, isFree } from '../../server/system/ports.js';
import { portsByLsof } from '../../server/system/processes.js';
import { portOf } from '../gateway/proxy-rig.js';
import { living, SERVER } from './machine.js';
import { scratch, started } from './stacks.js';

vi.mock('../../server/process/ready.js', { spy: true });

let keeper: Keeper;
let printed: string[];
beforeEach(async () => {
  printed = [];
  keeper = await keepServers((line, stream) => printed.push(`${stream} ${line}`));
  vi.stubEnv(KEEPER_ENV, keeper.env[KEEPER_ENV]);
  return () => keeper.close();
});

async function server(more: Partial<WebServer> = {}) {
  const { port, release } = await claimPort();
  release();
  const origin = `http://localhost:${port}`;
  return { origin, port, entry: { command: SERVER, url: `${origin}/me`, env: { PORT: String(port) }, ...more } };
}

test('a webServer outlives the worker that started it, until the side changes', async () => {
  const { origin, port, entry } = await server();
  const worker = async (label: string, index: string) => {
    const app = appOfWebServers([{ ...entry, env: { ...entry.env, TEST_WORKER_INDEX: index } }]);
    const { stack, get, close } = await started(app, { label });
    expect(stack.urls.get('app')).toBe(origin);
    const notes = await (await fetch(`${origin}/notes`, { method: 'POST', headers: { connection: 'close' } })).json();
    const [pid] = (await get('/me')).pids;
    await close();
    return { pid, notes };
  };
  const [first, second, other] = [await worker('main', '0'), await worker('main', '1'), await worker('fix', '2')];
  expect(second).toEqual({ pid: first.pid, notes: 'xx' });
  expect([other.notes, living([first.pid, other.pid])]).toEqual(['x', [other.pid]]);
  await keeper.close();
  expect([living([other.pid]), await isFree(port)]).toEqual([[], true]);
});

test('it restarts, its death is reported, and the next test gets it as the config has it', async () => {
  const app = appOfWebServers([(await server()).entry]);
  const first = await started(app);
  await first.app.restart('SIGTERM', false, { env: { BUILD: '2' } });
  expect((await first.get('/me')).env.BUILD).toBe('2');
  expect(first.app.logs()).toMatch(/listening[^]*got SIGTERM[^]*listening/);
  await first.close();

  const second = await started(app);
  expect((await second.get('/me')).env.BUILD).toBeUndefined();
  await expect(second.get('/crash')).rejects.toThrow('fetch failed');
  await expect
    .poll(() => second.deaths, { timeout: 30_000 })
    .toEqual([expect.stringMatching(/code 3[^]*out of cheese/)]);
  await second.close();
  expect(await (await started(app)).get('/notes')).toBe('');
});

test('its points lead to the worker whose turn it is', async () => {
  const app = appOfWebServers([(await server()).entry]);
  const first = await started(app);
  const { HOLDFRAME_POINTS } = (await first.get('/me')).env;
  const waiting = started(app);
  await first.close();
  await waiting;
  expect((await fetch(`${HOLDFRAME_POINTS}/saved`, { method: 'POST', headers: { connection: 'close' } })).ok).toBe(
    true,
  );
});

test("a list starts in its order, with no PORT, and the entry on baseURL's port is the app", async () => {
  const [web, api] = [await server(), await server()];
  const after = (name: string, command: string) => `echo ${name}$PORT >> order; ${command}`;
  const servers = [
    { command: after('job', 'true') + '; echo migrated', wait: { stdout: /migrated/ } },
    { command: after('web', `PORT=${web.port} ${SERVER}`), port: web.port },
    { command: after('api', `PORT=${api.port} ${SERVER}`), url: api.origin },
  ];
  const { stack, deaths } = await started(appOfWebServers(servers, { baseURL: `http://127.0.0.1:${web.port}/shop` }));
  await stack.detach();
  expect([scratch.read('order'), deaths]).toEqual(['job\nweb\napi\n', []]);
  expect(Object.fromEntries(stack.urls)).toEqual({
    app: `http://127.0.0.1:${web.port}`,
    webServer0: '',
    [api.port]: api.origin,
  });
});

test('a server that opens its port between two probes is still asked by its own name', async () => {
  const { origin, entry } = await server();
  const real = await vi.importActual<{ accepts: typeof accepts }>('../../server/process/ready.js');
  let isOpen = false;
  vi.mocked(accepts).mockImplementation(async (at) => (at === origin ? isOpen : (isOpen ||= await real.accepts(at))));
  onTestFinished(() => void vi.mocked(accepts).mockReset());

  await started(appOfWebServers([entry]));
  expect(whyUnavailable).toHaveBeenLastCalledWith(origin, '/me', expect.anything());
});

test('a server that is already up is not taken for the revision', async () => {
  const { port, entry } = await server();
  const squatter = net.createServer().listen(port, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await expect(started(appOfWebServers([entry]))).rejects.toThrow(`Port ${port} is taken, and webServer needs it.`);
});

test("errors name the webServer's own keys", async () => {
  const { port, entry } = await server({ command: 'cat', timeout: 100 });
  await expect(started(appOfWebServers([entry]))).rejects.toThrow(
    `port ${port}. Check webServer.url, or raise webServer.timeout.`,
  );
  expect(() => appOfWebServers([entry, { ...entry, port }])).toThrow('webServer[1] has both `url` and `port`');
  expect(() => appOfWebServers([{ ...entry, url: 'localhost:3000' }])).toThrow(
    'webServer needs an http or https address',
  );
});

/** A server in one line. `asked` has each path so far, and `/asked` tells them. */
function serving(handler: string, name = 'serving.js') {
  scratch.write({
    [name]: `import http from 'node:http';
      const asked = [];
      http.createServer((q, r) => q.url === '/asked' ? r.end(JSON.stringify(asked)) : (asked.push(q.url), ${handler}))
        .listen(process.env.PORT, '127.0.0.1');`,
  });
  return `node ${name}`;
}

test('it is ready once the place that its url leads to is, for a client that accepts anything', async () => {
  const command = serving(
    `r.writeHead(q.headers.accept !== '*/*' ? 406 : q.url === '/me' ? 302 : asked.length < 5 ? 503 : 200, { location: '/in' }).end()`,
  );
  const { get } = await started(appOfWebServers([(await server({ command, timeout: 30_000 })).entry]));
  expect(await get('/asked')).toEqual(['/me', '/in', '/me', '/in', '/me', '/in']);
});

test('`wait` reads only its own stream, its groups reach the next server, and `pipe` shows the output', async () => {
  vi.stubEnv('API_PORT', undefined);
  const job = { command: 'echo on 1 >&2; echo on 2', wait: { stdout: /on (?<api_port>\d)/ }, name: 'job' };
  const { get, stack } = await started(appOfWebServers([{ ...job, stdout: 'pipe' }, (await server()).entry]));
  expect([(await get('/me')).env.API_PORT, process.env.API_PORT]).toEqual(['2', '2']);
  expect(printed).toEqual(['stdout [job] on 2']);
  expect(stack.service('job').logs()).toContain('on 1');
});

/** Ends with 0 once the file exists, and then leaves the file `FILE.seen`. */
const until = (file: string) => `until [ -f ${file} ]; do sleep 0.02; done; echo $$ > ${file}.seen`;
async function endCommand(file: string) {
  scratch.write({ [file]: '' });
  await expect
    .poll(() => living([parseInt(scratch.read(`${file}.seen`)) || process.pid]), { timeout: 30_000 })
    .toEqual([]);
}

test('its command may end once it is ready, and the server that it left is still watched and stopped', async () => {
  const app = appOfWebServers([(await server({ command: `${SERVER} & ${until('left')}` })).entry]);
  const first = await started(app);
  const { pids } = await first.get('/me');
  await endCommand('left');
  await first.stack.detach();
  await first.close();

  const second = await started(app);
  expect([first.deaths, (await second.get('/me')).pids, second.app.restartable]).toEqual([[], pids, true]);
  await expect(second.get('/crash')).rejects.toThrow('fetch failed');
  await second.stack.detach();
  expect(second.deaths).toEqual([expect.stringContaining('stopped listening')]);
});

test('a server that a daemon runs is used, but not restarted', async () => {
  const { port, entry } = await server({ command: `touch asked; ${until('handed')}` });
  const app = appOfWebServers([entry]);
  const starting = started(app);
  await expect.poll(() => scratch.has('asked'), { timeout: 30_000 }).toBe(true);
  const daemon = http.createServer((_, response) => response.end()).listen(port, '127.0.0.1');
  onTestFinished(() => void daemon.close());
  await (await starting).close();
  await endCommand('handed');
  await expect((await started(app)).app.restart('SIGKILL', false)).rejects.toThrow(/daemon or a container.*`stop`/);
});

test('a graceful shutdown with a time-out of 0 has no limit', () => {
  const app = appOfWebServers([{ command: 'x', gracefulShutdown: { signal: 'SIGINT', timeout: 0 } }]);
  expect(app.stopTimeoutMs).toBe(2 ** 31 - 1);
});

test.for<[string, string[]]>([
  ['dev.js', ['/shop', '/in', '/main.js?a&b', '/part.js']],
  ['built.js', []],
])('%s is asked for the first page and its code only if it compiles them, and for no link', async ([name, asked]) => {
  const bodies = {
    '/in': '<a href="/out"></a><script src="/main.js?a&amp;b"></script>',
    '/main.js?a&b': 'import a from "./part.js"',
  };
  const command = serving(
    `r.writeHead(q.url === '/shop' ? 302 : 200, q.url === '/shop' ? { location: '/in' } : { 'content-type': 'text/html' })
      .end(${JSON.stringify(bodies)}[q.url])`,
    name,
  );
  const { origin, port, entry } = await server({ command, url: undefined });
  const { get } = await started(appOfWebServers([{ ...entry, port }], { baseURL: `${origin}/shop` }));
  expect(await get('/asked')).toEqual(asked);
});

test('only a server that may be reused, and that answers at its url, is', async () => {
  const port = await portOf(
    http.createServer(({ url }, response) => response.writeHead(url === '/me' ? 200 : 404).end()),
  );
  const origin = `http://localhost:${port}`;
  const entry = { command: 'false', url: `${origin}/me`, reuseExistingServer: true };
  const others = [{}, { url: undefined, port }, { url: `${origin}/other` }, { reuseExistingServer: false }];
  expect(await Promise.all(others.map((other) => reusableAt({ ...entry, ...other })))).toEqual([
    origin,
    origin,
    undefined,
    undefined,
  ]);
  const { app } = await started(appOfWebServers([entry], { reused: [origin] }));
  await expect(app.restart('SIGKILL', false)).rejects.toThrow('is reused. Stop it');
});

test('the keeper works under a TMPDIR that is too long for a socket', async () => {
  mkdirSync(scratch.path('t'.repeat(120)));
  vi.stubEnv('TMPDIR', scratch.path('t'.repeat(120)));
  onTestFinished(() => void vi.unstubAllEnvs());
  const own = await keepServers();
  const socket = socketOf(own.env[KEEPER_ENV]!);
  vi.stubEnv(KEEPER_ENV, own.env[KEEPER_ENV]);
  await (await started(appOfWebServers([{ command: 'true' }]))).close();
  expect(existsSync(socket)).toBe(true);
  await own.close();
  expect(existsSync(socket)).toBe(false);
});

test('without /proc, lsof tells the ports of a process', async () => {
  const port = await portOf(net.createServer());
  expect([portsByLsof()(process.pid).includes(port), portsByLsof()(process.ppid).includes(port)]).toEqual([
    true,
    false,
  ]);
});
