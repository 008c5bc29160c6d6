import { execa } from 'execa';
import { findChromium } from '../fixtures/playwright/chromium.js';
import { claimPort } from '../server/system/ports.js';
import { interleave, print, seconds } from './rounds.js';

const playwright = (args: string[], env = {}): Promise<unknown> =>
  execa('playwright', ['test', '--reporter=dot', ...args], { preferLocal: true, env });

/** The whole command, from its start to its exit. Plain Playwright starts the same server as its `webServer`. */
export async function oneTest(rounds: number): Promise<void> {
  const { port, release } = await claimPort();
  const plain = { PORT: String(port), BROWSER_PATH: findChromium(true)?.executablePath };
  const run = (name: string): Promise<number> =>
    seconds(() => playwright(['--config', `bench/one-test/${name}.config.ts`], name === 'plain' ? plain : {}));
  const names = ['holdframe', 'plain'];
  // Playwright compiles each file once.
  for (const name of names) await run(name);
  const { time } = await interleave(names, rounds, async (name) => ({ time: await run(name) }));
  release();
  print('One test with no barrier, seconds', time!, 'holdframe');
}

/** A suite of 30 plain specs with its own `webServer`, from the start of the command to its exit. */
export async function untouched(rounds: number): Promise<void> {
  const { port, release } = await claimPort();
  const env = { PORT: String(port), BROWSER_PATH: findChromium(true)?.executablePath };
  const run = (name: string): Promise<unknown> =>
    name === 'plain'
      ? playwright(['--config', 'bench/untouched/playwright.config.ts'], env)
      : execa('node', ['bench/untouched/under-holdframe.js'], { env });
  const names = ['holdframe', 'plain'];
  await run('plain');
  const { time } = await interleave(names, rounds, async (name) => ({ time: await seconds(() => run(name)) }));
  release();
  print('An untouched suite of 30 specs, seconds', time!, 'holdframe');
}

/** Both get the same specs and workers. With a cold cache, the first round also prepares 20 revisions. */
export async function prove(rounds: number): Promise<void> {
  const selection = ['^(?!.*journeys)', '--workers=3'];
  const proof = (): Promise<unknown> =>
    execa('node', ['bin/holdframe.js', 'prove', ...selection, '--repeat=1', '--out=artifacts/bench/prove']);
  const twice = async (): Promise<void> => {
    await playwright(selection);
    await playwright(selection);
  };
  const { time } = await interleave(['prove', 'twice on after'], rounds, async (name) => ({
    time: await seconds(name === 'prove' ? proof : twice),
  }));
  print('All the incidents at both widths, seconds', time!, 'prove');
}
