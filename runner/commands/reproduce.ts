import type { Command } from 'commander';
import { interruptible } from '../exit.js';
import type { ExploreCall } from '../explore/call.js';
import { selectionOf, type SelectionFlags } from './options.js';

/** The flags of `explore` that say what to search for, or that need a whole suite. */
const NOT_HERE = ['faults', 'oracles', 'depth', 'seed', 'resume', 'shard', 'costs', 'changed'];

const HELP = `
It runs the test as it is written, in orders of its traffic, until one makes it fail in the same place every time.
Then it says whether a user could meet that race, or only the test.

Examples:
  holdframe reproduce e2e/chat.spec.ts:31   a test that fails now and then
  holdframe reproduce trace.zip             the Playwright trace of one failure
  holdframe reproduce playwright-report     every failure in a report that has a trace

Exit code:
  0  no order of its traffic makes it fail
  1  reproduced
  2  a wrong call
  3  not reproduced, but the test never passes here, or some orders were not tried`;

/** Call it after `addExplore`, whose flags it shares. */
export function addReproduce(program: Command): void {
  const command = program
    .command('reproduce')
    .description('make a flaky test fail every time, and say whose race it is')
    .argument('[test-or-trace...]', "a filter as for `playwright test`, a trace.zip, or a report's folder");
  const { options } = program.commands.find((one) => one.name() === 'explore')!;
  for (const option of options) if (!NOT_HERE.includes(option.name())) command.addOption(option);
  command
    .addHelpText('after', HELP)
    .action(async (given: string[], flags: SelectionFlags & Omit<ExploreCall, 'selection'>) => {
      const [{ explore }, { readClues }] = await Promise.all([
        import('../explore/explore.js'),
        import('../reproduce/read-trace.js'),
      ]);
      const read = given.map(readClues);
      const clues = read.flatMap((some) => some ?? []);
      const files = clues.map(({ file }) => file.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
      const selection = selectionOf([...given.filter((_, index) => !read[index]), ...new Set(files)], flags);
      const call = { ...flags, selection, depth: 1, seed: 1, reproduce: clues };
      process.exitCode = await interruptible((signal) => explore(call, signal));
    });
}
