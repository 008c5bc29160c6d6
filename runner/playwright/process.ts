import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { HoldframeError } from '../../server/model/errors.js';
import { keepServers } from '../../server/process/keeper.js';
import type { Command } from '../../fixtures/playwright/dispatcher.js';
import type { Message } from './messages.js';

/** The first version in which a reporter can choose the tests. */
const OLDEST_MINOR = 62;
/** For Playwright's teardown after an interrupt. Its workers end by themselves once it is killed. */
const STOP_MS = 20_000;
/** For the last output, where a stray child of Playwright keeps its pipes open. */
const DRAIN_MS = 1000;

const PRELOAD = new URL('preload.js', import.meta.url).href;

export interface Launch {
  config?: string;
  args: string[];
  env: Record<string, string>;
  signal: AbortSignal;
  onMessage(message: Message, reply: (command: Command) => void): void;
  onLine(line: string, stream: 'stdout' | 'stderr'): void;
}

/** Runs the user's own `playwright test` to its end, and returns its exit code or the signal that killed it. */
export async function launch(options: Launch): Promise<number | string> {
  const { config, args, env, signal } = options;
  const cli = playwrightCli(config);
  const keeper = await keepServers((line, stream) => options.onLine(line, stream));
  // It stays in our process group, so that it has the terminal and whoever kills the group leaves nothing.
  const child = spawn(process.execPath, [`--import=${PRELOAD}`, cli, 'test', ...args], {
    env: { ...process.env, ...keeper.env, ...env },
    stdio: ['inherit', 'pipe', 'pipe', 'ipc'],
    serialization: 'advanced',
  });
  // An error means that it has ended, which the caller learns anyway.
  const reply = (command: Command): void => void child.send(command, () => {});
  child.on('message', (message: Partial<Message> | null) => {
    // A server that `globalSetup` starts in that process may send messages of its own.
    if (message?.holdframe) options.onMessage(message as Message, reply);
  });
  for (const stream of ['stdout', 'stderr'] as const) {
    createInterface({ input: child[stream]! }).on('line', (line) => options.onLine(line, stream));
  }

  const timers: NodeJS.Timeout[] = [];
  const stop = (): void => {
    child.kill('SIGINT');
    timers.push(setTimeout(() => child.kill('SIGKILL'), STOP_MS));
  };
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  child.on('exit', () => {
    timers.push(setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe!.destroy()), DRAIN_MS));
  });
  try {
    const [code, killedBy] = (await once(child, 'close')) as [number | null, string];
    return code ?? killedBy;
  } finally {
    signal.removeEventListener('abort', stop);
    timers.forEach(clearTimeout);
    await keeper.close();
  }
}

/** Specs and the runner must load the same copy of Playwright, so it is looked up from the config. */
function playwrightCli(config: string | undefined): string {
  for (const from of [resolve(config ?? '.', 'config.js'), import.meta.url]) {
    const require = createRequire(from);
    let version: string;
    try {
      ({ version } = require('@playwright/test/package.json') as { version: string });
    } catch {
      continue;
    }
    const [major, minor] = version.split('.').map(Number);
    if (major! > 1 || minor! >= OLDEST_MINOR) return require.resolve('@playwright/test/cli');
    throw new HoldframeError(
      `@playwright/test is ${version}, and holdframe needs 1.${OLDEST_MINOR} or later. Run: npm install -D @playwright/test@latest`,
    );
  }
  throw new HoldframeError('@playwright/test is not installed here. Run: npm install -D @playwright/test');
}
