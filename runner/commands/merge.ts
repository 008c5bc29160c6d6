import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { HoldframeError } from '../../server/model/errors.js';
import { interruptible } from '../exit.js';
import type { Destination } from '../output/publish.js';
import { assetsUrlOption } from './assets-url.js';
import { parseText } from './options.js';

type Flags = Destination & { allowPartial?: boolean };

const HELP = `
Example:
  holdframe prove --before main --shard 1/2 --out shards/1
  holdframe prove --before main --shard 2/2 --out shards/2
  holdframe merge shards/1 shards/2 --out artifacts/latest

The exit code is that of one call over all the specs, or 2 for a missing, repeated or mismatched shard.`;

export function addMerge(program: Command): void {
  program
    .command('merge')
    .description('join the output of `prove --shard` or `explore --shard` runs into one')
    .argument('<dir...>', 'the --out folder of every shard')
    .option(
      '--out <dir>',
      'where the joined evidence goes; for a search, artifacts/explore',
      parseText,
      'artifacts/latest',
    )
    .addOption(assetsUrlOption())
    .option('--allow-partial', 'for a search: exit 0 with no finding, even if some tests could not be searched')
    .addHelpText('after', HELP)
    .action(async (dirs: string[], { allowPartial, ...destination }: Flags, command: Command) => {
      if (dirs.some((dir) => existsSync(join(dir, 'findings.json')))) {
        if (destination.assetsUrl)
          throw new HoldframeError(
            '--assets-url is for the shards of `prove`: a search has no summary.md. Leave it out.',
          );
        const { mergeSearches } = await import('../explore/merge.js');
        const isDefault = command.getOptionValueSource('out') === 'default';
        process.exitCode = await mergeSearches(dirs, isDefault ? undefined : destination.out, allowPartial);
        return;
      }
      if (allowPartial)
        throw new HoldframeError(
          '--allow-partial is for the shards of `explore`, and these have no findings.json. Leave it out.',
        );
      const { merge } = await import('../merge/merge.js');
      process.exitCode = await interruptible((signal) => merge(dirs, destination, signal));
    });
}
