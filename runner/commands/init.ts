import type { Command } from 'commander';
import { answer } from '../output/answer.js';

const HELP = `
Example:
  holdframe init      in the folder that your app starts from
  playwright test     see that the first spec passes

If the Playwright config has a webServer, that starts the app and no config is written. Otherwise init reads the
project to guess how the app starts. It runs none of its code, and changes no existing file.`;

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write a config and a first spec for the project in this folder')
    .addHelpText('after', HELP)
    .action(async () => {
      const { init } = await import('../init/index.js');
      const text = init(process.cwd());
      answer.result = { text };
      process.stdout.write(text);
    });
}
