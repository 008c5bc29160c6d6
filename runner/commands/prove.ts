import type { Command } from 'commander';
import { projectCommand } from '../../fixtures/package-manager.js';
import { HoldframeError } from '../../server/model/errors.js';
import { interruptible } from '../exit.js';
import type { ProveCall } from '../prove/call.js';
import { assetsUrlOption } from './assets-url.js';
import { addSelection, parseCount, parseShard, parseText, selectionOf, type SelectionFlags } from './options.js';

const HELP = `
A revision is a git ref, or a directory if it starts with . or is absolute.

Examples:
  holdframe prove --before main                  main against the working tree
  holdframe prove --before HEAD                  is my uncommitted change the fix?
  holdframe prove chat --before v1.4 --after v1.5 --repeat 10
  holdframe prove chat --before main --project phone --repeat 1 --pause
  holdframe prove --before main --schedule artifacts/explore/send.schedule.json
  holdframe prove --before origin/main --shard 1/3 --out shards/1

Exit code:
  0  something was proven or guarded, and the rest skipped on both sides
  1  any other verdict
  2  a wrong call, or no spec`;

export function addProve(program: Command): void {
  const command = program
    .command('prove')
    .description('run specs on two revisions, give each a verdict, and write the evidence')
    .option('--before <revision>', 'the revision with the bug (default: `revisions.before`)', parseText)
    .option('--after <revision>', 'the one with the fix (default: `revisions.after`, or the working tree)', parseText)
    .option('--repeat <n>', 'runs of each spec on each side', parseCount, 3)
    .option('--out <dir>', 'where the evidence goes', parseText, 'artifacts/latest')
    .option('--schedule <file>', 'run the test that this file of `holdframe explore` names, under it', parseText)
    .option('--no-recording', 'do not record the screen: no films, and proof.png from the shots alone')
    .addOption(assetsUrlOption())
    .option('--reset <command>', "a shell command that resets the app's data before each run", parseText)
    .option('--block-remote', 'let nothing reach another machine, such as analytics')
    .option('--headed', 'show the browser, with one worker')
    .option('--pause', 'headed, and stop at each barrier action until you go on');
  addSelection(command)
    .option('--shard <current/total>', 'run one part of the specs; `holdframe merge` joins the parts', parseShard)
    .addHelpText('after', HELP)
    .action(async (filters: string[], flags: SelectionFlags & Omit<ProveCall, 'selection'>) => {
      const headed = flags.headed ?? flags.pause;
      if (headed) checkDisplay();
      const call = { ...flags, selection: selectionOf(filters, flags), headed };
      const { prove } = await import('../prove/prove.js');
      process.exitCode = await interruptible((signal) => prove(call, signal));
    });
}

function checkDisplay(): void {
  if (process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return;
  throw new HoldframeError(
    '--headed and --pause need a display, and DISPLAY is not set. Run it on a desktop, leave the flag out, ' +
      `or use a virtual display: xvfb-run -a ${projectCommand('holdframe prove --headed')}`,
  );
}
