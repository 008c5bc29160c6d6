import { existsSync, writeFileSync } from 'node:fs';
import { expect, test, type Page } from 'holdframe';
import { SERVER } from '../backend/machine.js';

const fetched = (page: Page, path: string, method = 'GET') =>
  page.evaluate(async ([url, verb]) => (await fetch(url!, { method: verb })).json(), [path, method]);

test.use({
  app: {
    command: ({ port }) => `${SERVER} --port=${port}`,
    ready: '/me',
    env: ({ url, services }) => ({ PUBLIC: url, MODEL: services.model, KEPT: 'app', EMPTIED: 'app' }),
    seed: ({ stateDir }) => writeFileSync(`${stateDir}/notes`, 'seed '),
    services: { model: { command: SERVER, env: { NAME: 'model' } } },
  },
});

test('the app and its service are behind the gateway, and are told its addresses', async ({
  page,
  backend,
  baseURL,
  gateway,
}) => {
  await page.goto('/');
  const { env } = await fetched(page, '/me');
  expect(env).toMatchObject({
    PUBLIC: baseURL,
    HOLDFRAME_STATE_DIR: backend.stateDir,
    PORT: new URL(backend.url()).port,
  });
  expect(gateway.url).toBe(baseURL);
  expect(env.MODEL).not.toBe(backend.url('model'));
  expect((await fetched(page, '/model')).env.NAME).toBe('model');
  expect(gateway.requests({ service: 'model' })).toHaveLength(1);
});

test('state survives a restart, unless it is wiped', async ({ page, backend }) => {
  await page.goto('/');
  expect(await fetched(page, '/notes', 'POST')).toBe('seed x');
  await backend.restart();
  expect(backend.logs()).not.toContain('got SIGTERM');
  await backend.restart({ signal: 'SIGTERM' });
  expect(backend.logs()).toMatch(/listening[^]*listening[^]*got SIGTERM[^]*listening/);
  expect(await fetched(page, '/notes')).toBe('seed x');
  await backend.restart({ wipe: true });
  expect(await fetched(page, '/notes')).toBe('');
});

test('the page gets network errors while the backend is down', async ({ page, backend }) => {
  await page.goto('/');
  await backend.stop();
  await expect(fetched(page, '/me')).rejects.toThrow('Failed to fetch');
  await backend.start();
  expect(await fetched(page, '/notes')).toBe('seed ');
});

test('a service restarts by itself', async ({ request, backend }) => {
  const pids = () =>
    Promise.all(['/me', '/model'].map(async (path) => (await (await request.get(path)).json()).pids[0]));
  const [app, model] = await pids();
  await backend.restart({ service: 'model' });
  const later = await pids();
  expect([later[0] === app, later[1] === model]).toEqual([true, false]);
  expect(backend.logs('model')).toContain(`listening as ${later[1]}`);
});

test('a restart deploys other variables or another revision, and keeps the state', async ({
  request,
  backend,
}, testInfo) => {
  const me = async () => (await request.get('/me')).json();
  await backend.restart({ env: { BUILD: '2', KEPT: undefined } });
  await backend.restart({ revision: { dir: testInfo.outputPath(), env: { OWN: 'yes' } } });
  const { env, cwd } = await me();
  expect([env.BUILD, env.OWN, env.KEPT, cwd]).toEqual(['2', 'yes', undefined, testInfo.outputPath()]);
  expect(await (await request.get('/notes')).json()).toBe('seed ');
});

test('a wrong call says what is right', async ({ backend }) => {
  await expect(backend.restart({ service: 'modle' })).rejects.toThrow("Did you mean 'model'?");
  await expect(backend.restart({ whipe: true } as never)).rejects.toThrow('Did you mean `wipe`?');
  await expect(backend.stop({ signal: 'KILL' } as never)).rejects.toThrow("Use one of 'SIGKILL', 'SIGTERM'");
  await expect(backend.restart({ env: { A: true } } as never)).rejects.toThrow('env.A must be a string');
  await expect(backend.restart({ revision: './nowhere' })).rejects.toThrow('is not a directory');
  await expect(backend.start()).rejects.toThrow('already running');
});

test.describe('overrides and revisions', () => {
  test.use({ appOverrides: { env: { ADDED: 'file' } }, revisions: { after: { env: { EMPTIED: '' } } } });

  test('merge over `env`, empty strings included', async ({ request }) => {
    expect((await (await request.get('/me')).json()).env).toMatchObject({ KEPT: 'app', ADDED: 'file', EMPTIED: '' });
  });
});

for (const scope of ['test', 'worker'] as const) {
  test.describe.serial(`scope '${scope}'`, () => {
    test.use({ appOverrides: { scope } });
    let stateDir: string;

    test('one test leaves state, and the backend stopped', async ({ request, backend }) => {
      expect(await (await request.post('/notes')).json()).toBe('seed x');
      ({ stateDir } = backend);
      await backend.restart({ env: { KEPT: 'deployed' } });
      await backend.stop();
    });

    test('the next finds it running', async ({ request }) => {
      expect(await (await request.get('/notes')).json()).toBe(scope === 'worker' ? 'seed x' : 'seed ');
      expect((await (await request.get('/me')).json()).env.KEPT).toBe('app');
      expect(existsSync(stateDir)).toBe(scope === 'worker');
    });
  });
}
