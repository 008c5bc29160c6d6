import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { EXIT, interruptible } from '../exit.js';
import { answer } from '../output/answer.js';
import { playwrightCli, PRELOAD } from './process.js';

/** Runs `playwright test` with nothing of holdframe's but the choice of Playwright and its browser. Returns the exit code. */
export function runPlain(config: string | undefined, args: string[]): Promise<number> {
  const words = [playwrightCli(config, console.error), 'test', ...(config ? [`--config=${config}`] : []), ...args];
  return interruptible(async (signal) => {
    const child = spawn(process.execPath, [`--import=${PRELOAD}?plain`, ...words], {
      stdio: [0, answer.isWanted ? 2 : 1, 2],
    });
    signal.addEventListener('abort', () => child.kill('SIGINT'));
    const [code] = (await once(child, 'exit')) as [number | null];
    return code ?? EXIT.failed;
  });
}
