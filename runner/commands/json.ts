import { CommanderError, type Command } from 'commander';
import { HoldframeError, messageOf } from '../../server/model/errors.js';
import { EXIT, Interrupted } from '../exit.js';
import { answer } from '../output/answer.js';
import { scrubData } from '../door.js';
import { plain } from '../terminal/text.js';

const CODES: Record<number, string> = {
  [EXIT.ok]: 'ok',
  [EXIT.failed]: 'failed',
  [EXIT.wrongCall]: 'wrong-call',
  [EXIT.partial]: 'partial',
};

/** Gives every command `--json`. Call the result once the exit code is set, with what was thrown. */
export function addJson(program: Command): (error?: unknown) => void {
  for (const command of program.commands)
    command.option('--json', 'print one JSON object on stdout, and all else on stderr');
  // A call whose arguments cannot be parsed gets its answer too.
  if (!process.argv.includes('--json')) return () => {};
  answer.isWanted = true;
  const print = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return (error) => {
    const isOwn = error === undefined || error instanceof HoldframeError || error instanceof CommanderError;
    const exitCode = isOwn ? Number(process.exitCode ?? EXIT.ok) : EXIT.failed;
    const code = isOwn ? (codeOf(error, exitCode) ?? answer.codes?.[exitCode] ?? CODES[exitCode]) : 'crashed';
    const message = error === undefined ? undefined : plain(messageOf(error));
    const { out, result } = answer;
    const told = { schema: 1, command: program.args[0], exitCode, code, out, ...scrubData({ message, result }, out) };
    print(`${JSON.stringify(told, null, 2)}\n`);
  };
}

function codeOf(error: unknown, exitCode: number): string | undefined {
  if (error instanceof Interrupted) return 'interrupted';
  if (error instanceof CommanderError && exitCode !== EXIT.ok) return 'bad-arguments';
  return error instanceof HoldframeError && 'code' in error ? String(error.code) : undefined;
}
