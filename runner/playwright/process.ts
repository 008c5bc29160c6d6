import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { keepServers } from '../../server/process/keeper.js';
import { PRIVATE_COPY, projectCopy, versionOf } from '../../fixtures/playwright/copies.js';
import type { Command } from '../../fixtures/playwright/dispatcher.js';
import { whyUnfit } from '../../fixtures/playwright/probe.js';
import type { Message } from './messages.js';

/** For Playwright's teardown after an interrupt. Its workers end by themselves once it is killed. */
const STOP_MS = 20_000;
/** For the last output, where a stray child of Playwright keeps its pipes open. */
const DRAIN_MS = 1000;

export const PRELOAD = new URL('preload.js', import.meta.url).href;

/** A command may start Playwright several times. */
let told = false;

export interface Launch {
  config?: string;
  args: string[];
  env: Record<string, string>;
  signal: AbortSignal;
  onMessage(message: Message, reply: (command: Command) => void): void;
  onLine(line: string, stream: 'stdout' | 'stderr'): void;
}

/** Runs `playwright test` to its end, and returns its exit code or the signal that killed it. */
export async function launch(options: Launch): Promise<number | string> {
  const { config, args, env, signal } = options;
  const cli = playwrightCli(config, (line) => options.onLine(line, 'stderr'));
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

/** The project's own where that will do. It is looked up from the config, as the specs' imports are. */
export function playwrightCli(config: string | undefined, tell: (line: string) => void): string {
  const own = projectCopy(resolve(config ?? '.'));
  const why = own ? whyUnfit(own) : 'This project has no Playwright';
  if (why && !told) tell(`${why}, so holdframe runs the specs on its own ${versionOf(PRIVATE_COPY)}.`);
  told = true;
  return join(why ? PRIVATE_COPY : own!, 'cli.js');
}
