import { InvalidArgumentError, Option, type Command } from 'commander';
import { FAULTS, UNTIL, type Fault } from '../../fixtures/schedule/schedule.js';
import { interruptible } from '../exit.js';
import type { ExploreCall } from '../search/call.js';
import { addSelection, parseCount, parseText, selectionOf, type SelectionFlags } from './options.js';

const HELP = `
A journey is a spec with checks and no barriers. It runs in the first project, unless --project names others.

Faults:
  delay    hold a delivery until everything else is quiet
  cut      cut a stream at a frame
  lose     lose a response after the server has acted
  restart  hold a delivery, and restart the backend
  freeze   hold a delivery, freeze the tab with its connections cut, and thaw it once quiet
  split    deliver in two parts, divided inside a character or a line end

Examples:
  holdframe explore journey                      delay each delivery in turn
  holdframe explore journey --revision v1.4 --faults restart,freeze
  holdframe explore journey --faults cut,lose --depth 2 --budget 500 --seed 7

Exit code:
  0  nothing found
  1  findings
  2  a wrong call, or the journey fails by itself`;

export function addExplore(program: Command): void {
  const faults = new Option('--faults <list>', 'what may go wrong, with commas between').argParser(parseFaults);
  const command = program
    .command('explore')
    .description('rerun plain journeys under other schedules until a check fails')
    .option('--revision <revision>', 'the one to search (default: `revisions.after`, or the working tree)', parseText)
    .addOption(faults.default(['delay'], 'delay'))
    .option('--depth <n>', 'the most faults in one run', parseCount, 1)
    .option('--budget <runs>', 'the most scheduled runs; baselines and confirmations are extra', parseCount, 100)
    .option('--seed <n>', 'chooses among the schedules of more than one fault', parseSeed, 1)
    .option('--quiet-ms <ms>', 'a hold ends once nothing has moved for this long', parseCount, UNTIL.quietMs)
    .option('--first', 'stop at the first confirmed finding')
    .option('--out <dir>', 'where the findings go', parseText, 'artifacts/explore');
  addSelection(command)
    .addHelpText('after', HELP)
    .action(async (filters: string[], flags: SelectionFlags & Omit<ExploreCall, 'selection'>) => {
      const call = { ...flags, selection: selectionOf(filters, flags) };
      const { explore } = await import('../search/explore.js');
      process.exitCode = await interruptible((signal) => explore(call, signal));
    });
}

function parseFaults(text: string): Fault[] {
  const names = text.split(',').map((name) => name.trim());
  const unknown = names.find((name) => !FAULTS.includes(name as Fault));
  if (unknown !== undefined) throw new InvalidArgumentError(`'${unknown}' is not a fault. Use ${FAULTS.join(',')}.`);
  return FAULTS.filter((fault) => names.includes(fault));
}

function parseSeed(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Use a whole number from 0.');
  return Number(text);
}
