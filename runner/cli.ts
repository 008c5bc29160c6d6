import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { HoldframeError } from '../server/model/errors.js';
import { addExplore } from './commands/explore.js';
import { addInit } from './commands/init.js';
import { addJson } from './commands/json.js';
import { addMerge } from './commands/merge.js';
import { addProve } from './commands/prove.js';
import { addReproduce } from './commands/reproduce.js';
import { addTest } from './commands/test.js';
import { addTraffic } from './commands/traffic.js';
import { CallFailed, EXIT } from './exit.js';
import { guardTerminal, learnProject } from './door.js';
import { plain } from './terminal/text.js';

guardTerminal();
learnProject(process.cwd());

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

const program = new Command('holdframe')
  .description('Reproduce races in streaming web apps with Playwright, and prove the fix.')
  .version(version)
  .showHelpAfterError('Add --help for the options and examples.')
  .exitOverride()
  .addHelpText(
    'after',
    `
Examples:
  holdframe init                         a config and a first spec for this project
  holdframe traffic chat                 what a test sends, and the barriers that hold it
  holdframe prove --before main          every spec, on main and on the working tree
  holdframe explore chat                 look for a race in a plain spec
  holdframe reproduce trace.zip          make a flaky test fail every time
  holdframe merge shards/* --out proof   join the output of --shard runs
  holdframe prove --help                 a command's options`,
  );

addInit(program);
addTraffic(program);
addProve(program);
addExplore(program);
addReproduce(program);
addMerge(program);
addTest(program);
const finish = addJson(program);

// `holdframe prove | head` must still clean up and write its evidence.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
  finish();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.wrongCall;
  } else if (error instanceof HoldframeError) {
    console.error(`\nholdframe: ${plain(error.message)}`);
    process.exitCode = error instanceof CallFailed ? error.exitCode : EXIT.wrongCall;
  } else {
    finish(error);
    throw error;
  }
  finish(error);
}
