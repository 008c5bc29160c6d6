import { InvalidArgumentError, type Command } from 'commander';
import { messageOf } from '../../server/model/errors.js';
import type { Selection, Shard } from '../playwright/messages.js';
import { chooseConfig } from './config.js';

/** The flags that every command which runs specs hands on to Playwright. */
export interface SelectionFlags {
  config?: string;
  grep?: string;
  project?: string[];
  workers?: string;
  start?: string;
}

export function addSelection(command: Command): Command {
  return command
    .argument('[filter...]', 'only the spec files that match, as for `playwright test`')
    .option('-c, --config <file>', 'the config (default: holdframe.config.*, then playwright.config.*)')
    .option('--start <command>', 'a shell command that serves the app at baseURL, in place of a `webServer`', parseText)
    .option('-g, --grep <regexp>', 'only the specs whose title matches', parseRegExp)
    .option('--project <name...>', 'only these projects')
    .option('-j, --workers <n>', 'how many specs run at once: a number, or a percentage of the cores', parseWorkers);
}

export function selectionOf(filters: string[], { config, grep, project, workers, start }: SelectionFlags): Selection {
  return { filters, config: chooseConfig(config), grep, projects: project, workers, start };
}

export function parseText(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty. Is a variable unset?');
  return text;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Use a whole number from 1.');
  return Number(text);
}

export function parseShard(text: string): Shard {
  const [current = 0, total = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (current < 1 || current > total) throw new InvalidArgumentError('Use CURRENT/TOTAL, from 1, such as 2/3.');
  return { current, total };
}

function parseWorkers(text: string): string {
  if (!/^[1-9]\d*%?$/.test(text)) throw new InvalidArgumentError('Use a whole number from 1, or a percentage.');
  return text;
}

function parseRegExp(text: string): string {
  try {
    RegExp(text);
    return text;
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}. Put a backslash before each of ( ) [ ] * + ? that is text.`);
  }
}
