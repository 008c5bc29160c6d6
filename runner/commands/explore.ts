import { InvalidArgumentError, Option, type Command } from 'commander';
import { ORACLES, type Oracle } from '../../core/properties/violation.js';
import { FAULT_NAMES, FAULTS, MILD_FAULTS } from '../../core/faults/index.js';
import { UNTIL } from '../../core/trace/step.js';
import { interruptible } from '../exit.js';
import type { ExploreCall } from '../explore/call.js';
import { addSelection, parseCount, parseShard, parseText, selectionOf, type SelectionFlags } from './options.js';

const UNITS = { h: 3_600_000, m: 60_000, s: 1000 };

const HELP = `
It runs the first Chromium project, unless --project names others. Each test gets a first pass: a few runs, each with
mild faults at many deliveries. --time, --budget and --depth go on from there, to single points and to pairs.

Faults (mild: ${MILD_FAULTS.join(', ')}):
${FAULT_NAMES.map((name) => `  ${name.padEnd(9)} ${FAULTS[name].summary}`).join('\n')}

Oracles: ${ORACLES.join(', ')}

Examples:
  holdframe explore                                   search the whole suite
  holdframe explore chat --faults all --depth 2 --first --time 5m
  holdframe explore --oracles all,-reload --reset 'npm run db:seed'
  holdframe explore --time 30m --shard 1/4 --out shards/1

Exit code:
  0  nothing found
  1  findings
  2  a wrong call, or no point to try
  3  nothing found, but not every selected test was searched`;

export function addExplore(program: Command): void {
  const command = program
    .command('explore')
    .description('rerun tests under faults until one shows a race, and hand back its proof')
    .option('--faults <list>', 'what may go wrong: mild, all, or names with commas between', parseFaults)
    .option('--oracles <list>', 'what counts as wrong: all, none, or names; -NAME leaves one out', parseOracles)
    .option('--depth <n>', 'the most faults in one run', parseCount, 1)
    .option('--time <duration>', 'go on for this long, such as 90s, 10m or 1h', parseDuration)
    .option('--budget <runs>', 'the most scheduled runs; calm runs and confirmations are extra', parseCount)
    .option('--first', 'stop at the first confirmed finding')
    .option('--resume', 'go on where the last call with this --out stopped, if the code is the same')
    .option('--reset <command>', "a shell command that resets the app's data before each run", parseText)
    .option('--allow-remote', 'search an app that is not on this machine, and repeat writes to other machines')
    .addOption(
      new Option('--block-remote', 'let nothing reach another machine, such as analytics').conflicts('allowRemote'),
    )
    .option('--allow-partial', 'exit 0 with no finding, even if some tests could not be searched')
    .option('--accept <file>', 'known findings, which do not count (default: holdframe-accepted.json)', parseText)
    .option('--revision <revision>', 'the one to search (default: `revisions.after`, or the working tree)', parseText)
    .option('--seed <n>', 'chooses among the schedules of unrelated faults', parseSeed, 1)
    .option('--quiet-ms <ms>', 'a hold ends once nothing has moved for this long', parseCount, UNTIL.quietMs)
    .option('--no-recording', 'make no film, and no picture at a second width')
    .option('--out <dir>', 'where the findings go', parseText, 'artifacts/explore');
  addSelection(command)
    .option('--shard <current/total>', 'search one part of the tests; `holdframe merge` joins the parts', parseShard)
    .option(
      '--costs <file>',
      "deal shards by the `costs` of a search's findings.json (default: holdframe-costs.json)",
      parseText,
    )
    .addOption(
      new Option('--changed <ref>', 'only the tests that a change since this commit can matter to')
        .argParser(parseText)
        .conflicts('revision'),
    )
    .addHelpText('after', HELP)
    .action(async (filters: string[], flags: SelectionFlags & Omit<ExploreCall, 'selection'>) => {
      const call = { ...flags, selection: selectionOf(filters, flags) };
      const { explore } = await import('../explore/explore.js');
      process.exitCode = await interruptible((signal) => explore(call, signal));
    });
}

export function parseFaults(text: string): ExploreCall['faults'] {
  const list = parseList(text, 'a fault', FAULT_NAMES, { mild: MILD_FAULTS, all: FAULT_NAMES });
  if (list.length === 0) throw new InvalidArgumentError('That leaves no fault.');
  return { list, named: !/\ball\b/.test(text) };
}

export function parseOracles(text: string): Oracle[] {
  return parseList(text, 'an oracle', ORACLES, { all: ORACLES, none: [] });
}

/** Names and groups add, and with a `-` take away. A list that starts by taking away starts from all. */
function parseList<Name extends string>(
  text: string,
  noun: string,
  names: readonly Name[],
  groups: Record<string, readonly Name[]>,
): Name[] {
  const chosen = new Set(text.trim().startsWith('-') ? names : []);
  for (const item of text.split(',').map((one) => one.trim())) {
    const word = item.replace(/^-/, '');
    const meant = Object.hasOwn(groups, word) ? groups[word]! : names.filter((name) => name === word);
    if (meant.length === 0 && !Object.hasOwn(groups, word)) {
      throw new InvalidArgumentError(
        `'${word}' is not ${noun}. Use ${names.join(',')}, or ${Object.keys(groups).join(' or ')}.`,
      );
    }
    for (const name of meant) chosen[word === item ? 'add' : 'delete'](name);
  }
  return names.filter((name) => chosen.has(name));
}

export function parseDuration(text: string): number {
  const parts = /^(\d+(\.\d+)?[hms])+$/.test(text) ? text.match(/[\d.]+[hms]/g)! : [];
  const ms = parts.reduce((sum, part) => sum + parseFloat(part) * UNITS[part.at(-1) as keyof typeof UNITS], 0);
  if (ms === 0) throw new InvalidArgumentError('Use a time with its unit, such as 90s, 10m or 1h30m.');
  return ms;
}

function parseSeed(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Use a whole number from 0.');
  return Number(text);
}
