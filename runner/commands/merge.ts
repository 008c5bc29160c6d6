import type { Command } from 'commander';
import { interruptible } from '../exit.js';
import type { Destination } from '../output/publish.js';
import { assetsUrlOption } from './assets-url.js';
import { parseText } from './options.js';

const HELP = `
Example:
  holdframe prove --before main --shard 1/2 --out shards/1
  holdframe prove --before main --shard 2/2 --out shards/2
  holdframe merge shards/1 shards/2 --out artifacts/latest

The exit code is that of one \`prove\` over all the specs, or 2 for a missing, repeated or mismatched shard.`;

export function addMerge(program: Command): void {
  program
    .command('merge')
    .description('join the output of `prove --shard` runs into one')
    .argument('<dir...>', 'the --out folder of every shard')
    .option('--out <dir>', 'where the joined evidence goes', parseText, 'artifacts/latest')
    .addOption(assetsUrlOption())
    .addHelpText('after', HELP)
    .action(async (dirs: string[], destination: Destination) => {
      const { merge } = await import('../merge/merge.js');
      process.exitCode = await interruptible((signal) => merge(dirs, destination, signal));
    });
}
