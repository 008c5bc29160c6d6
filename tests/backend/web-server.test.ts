import net from 'node:net';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { KEEPER_ENV, keepServers, type Keeper } from '../../server/process/keeper.js';
import { accepts, whyUnready } from '../../server/process/ready.js';
import { appOfWebServers, type WebServer } from '../../server/process/web-server.js';
import { claimPort, isFree } from '../../server/system/ports.js';
import { living, SERVER } from './machine.js';
import { scratch, started } from './stacks.js';

vi.mock('../../server/process/ready.js', { spy: true });

let keeper: Keeper;
beforeEach(async () => {
  keeper = await keepServers();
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
  expect(whyUnready).toHaveBeenLastCalledWith(origin, '/me', expect.anything());
});

test('a server that is already up is never reused', async () => {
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
