import { styleText } from 'node:util';
import { printable } from '../report/html.js';
import type { Tone } from '../report/wording.js';

const COLOURS = { good: 'green', bad: 'red', warn: 'yellow', quiet: 'dim' } as const;

/** Text from an app or a spec, made unable to move the cursor or to be taken for a command by GitHub Actions. */
export function plain(text: string): string {
  return printable(text)
    .replace(/\r\n?/g, '\n')
    .replace(/^(\s*):(?=:)|(#)(?=#\[)/gm, '$& ');
}

export function oneLine(text: string): string {
  return plain(text.replace(/\s+/g, ' ').trim());
}

export function paint(tone: Tone, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(COLOURS[tone], text) : text;
}
