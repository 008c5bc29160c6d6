import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { claimPort } from '../../server/system/ports.js';
import { createProject } from '../support/project.js';
import { living, SERVER } from './machine.js';

const PATIENCE = { timeout: 120_000 };

function hanging(app?: object, more: object = {}) {
  return createProject({
    'playwright.config.ts': `
      import { defineConfig } from 'holdframe';
      export default defineConfig({
        timeout: 0,
        projects: [{}],
        use: { app: ${JSON.stringify(app)}, revisions: { before: { env: { A: '1' } } } },
        ...${JSON.stringify(more)},
      });`,
    'hang.spec.ts': `
      import { appendFileSync, writeFileSync } from 'node:fs';
      import { test } from 'holdframe';
      test('hangs', async ({ backend }) => {
        writeFileSync('state', backend.stateDir);
        appendFileSync('running', process.pid + ' ' + process.ppid + ' ');
        await new Promise(() => setInterval(() => {}, 1000));
      });`,
  });
}

test.for([
  { name: 'Ctrl-C in prove', victim: 'command', signal: 'SIGINT', prove: true },
  { name: 'Ctrl-C in playwright test', victim: 'command', signal: 'SIGINT' },
  { name: 'a killed worker', victim: 'worker', signal: 'SIGKILL' },
  { name: 'a killed Playwright', victim: 'command', signal: 'SIGKILL' },
  { name: 'a killed prove, with a webServer', victim: 'command', signal: 'SIGKILL', prove: true, webServer: true },
] as const)('nothing is left after $name', async (how) => {
  const env = { PID_FILE: 'pids' };
  const command = `${SERVER} --stubborn ${process.platform === 'linux' ? '--fork' : ''}`;
  const { port, release } = await claimPort();
  release();
  const project =
    'webServer' in how
      ? hanging(undefined, { webServer: { command, port, env: { ...env, PORT: String(port) } } })
      : hanging({ command, env, services: { model: { command: SERVER, env } } });
  const run = 'prove' in how ? project.holdframe(['prove']) : project.playwright();
  await expect.poll(() => project.read('running'), PATIENCE).toContain(' ');
  const [worker, main] = project.read('running').split(' ').map(Number);
  const pids = [...project.read('pids').trim().split('\n'), worker!, main!];
  expect(living(pids)).toHaveLength(pids.length);

  process.kill(how.victim === 'worker' ? worker! : run.pid!, how.signal);
  await expect.poll(() => [living(pids), existsSync(project.read('state'))], PATIENCE).toEqual([[], false]);
  expect((await run).exitCode).not.toBe(0);
});

test('Ctrl-C ends a set-up that is under way', async () => {
  const project = hanging({ command: SERVER, setup: 'sleep 600 & echo $! > pids; wait' });
  const run = project.playwright();
  await expect.poll(() => project.read('pids'), PATIENCE).toContain('\n');
  run.kill('SIGINT');
  await run;
  await expect.poll(() => living([project.read('pids').trim()]), PATIENCE).toEqual([]);
});
