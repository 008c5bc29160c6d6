import { InvalidArgumentError, type Command } from 'commander';
import { HoldframeError } from '../../server/model/errors.js';
import { interruptible } from '../exit.js';
import { addSelection, selectionOf, type SelectionFlags } from './options.js';

const HELP = `
It runs the tests of the first Chromium project, unless --project names others. A project with no test gets --open.

Examples:
  holdframe traffic chat                       what the tests in chat.spec.ts send
  holdframe traffic --grep 'sends a message'
  holdframe traffic --open                     use the app yourself, then close the window
  holdframe traffic --open /chat --project phone

Exit code:
  0  it listed traffic
  1  it saw none
  2  a wrong call, or no spec`;

export function addTraffic(program: Command): void {
  const command = program
    .command('traffic')
    .description("list the app's streams and requests, with the barrier that holds each")
    .option('--open [path]', 'run no test, and open a browser for you to drive', parsePath);
  addSelection(command)
    .addHelpText('after', HELP)
    .action(async (filters: string[], flags: SelectionFlags & { open?: string | true }) => {
      if (flags.open !== undefined && (filters.length > 0 || flags.grep !== undefined)) {
        throw new HoldframeError(
          '--open runs no test, so it takes no filter and no --grep. Leave out one or the other.',
        );
      }
      const call = { selection: selectionOf(filters, flags), open: flags.open === true ? '' : flags.open };
      const { traffic } = await import('../traffic/traffic.js');
      process.exitCode = await interruptible((signal) => traffic(call, signal));
    });
}

function parsePath(text: string): string {
  if (!/^\/(?![/\\])/.test(text)) {
    throw new InvalidArgumentError('Give a path of the app, such as /chat. The config says where the app is.');
  }
  return text;
}
