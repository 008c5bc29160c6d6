import { existsSync, statSync } from 'node:fs';
import type { Env } from './config.js';
import { keyOf, type Move, type ProcessPlan } from './launcher.js';

// A config, a .env file or an activated Python environment may name the working tree by an absolute path. Left as it
// is, such a path would have a revision run today's code, or write among the user's files.

/** Which paths to move, by the path in the working tree and the same path in the revision. */
export type Rule = (today: string, there: string) => boolean;

const ifThere: Rule = (_, there) => existsSync(there);
/** For what writes: its output is not there yet. */
export const unlessOnlyToday: Rule = (today, there) =>
  existsSync(there) || !statSync(today, { throwIfNoEntry: false })?.isFile();

export function movePaths<Text>(text: Text, move: Move | undefined, rule: Rule = ifThere): Text {
  if (!move || typeof text !== 'string' || !text.includes(move.from)) return text;
  const [from, to] = [move.from, move.to].map((dir) => `${dir.replace(/[^\w/]/g, '\\$&')}(?![\\w.-])`);
  const inside = move.from.startsWith(`${move.to}/`) ? '' : `${to}|`;
  const paths = new RegExp(`${inside}(?<![\\w.~-]|:/)${from}([^\\s'":;,|&)]*)`, 'g');
  return text.replace(paths, (path, rest?: string) =>
    rest !== undefined && rule(path, move.to + rest) ? move.to + rest : path,
  ) as Text;
}

export function moveEnv(env: Env, move: Move | undefined): Env {
  const stays = /^(HOME|TMPDIR|XDG_.*|HOLDFRAME_.*)$/;
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, stays.test(name) ? value : movePaths(value, move)]),
  );
}

/** A warning, if a path that could not be moved still leads into the working tree. */
export function unmovedPath({ name, config, move }: ProcessPlan, command: unknown, env: Env): string | undefined {
  const texts = [['command', command], ...Object.entries(env).map(([key, value]) => [`env.${key}`, value])];
  const [key] =
    texts.find(([, text]) => movePaths(text, move, (today) => !today.includes('/node_modules')) !== text) ?? [];
  if (typeof key !== 'string') return undefined;
  return `${keyOf(name, config)}.${key} has an absolute path into the working tree that the revision lacks, so this side used today's files there.`;
}
