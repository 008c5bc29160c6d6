import type { Env } from './config.js';
import { keyOf, type ProcessPlan } from './launcher.js';

/** A warning, if a process that runs in a revision is pointed back at the working tree by an absolute path. */
export function strayPath({ name, cwd, movedFrom }: ProcessPlan, command: unknown, env: Env): string | undefined {
  if (!movedFrom) return undefined;
  const { PYTHONPATH, NODE_PATH } = process.env;
  const texts = {
    command,
    ...Object.fromEntries(
      Object.entries({ PYTHONPATH, NODE_PATH, ...env }).map(([key, value]) => [`env.${key}`, value]),
    ),
  };
  const strays = (text: unknown): boolean =>
    typeof text === 'string' &&
    text
      .replaceAll(cwd, '')
      .split(movedFrom)
      .slice(1)
      .some((rest) => !/^[\w.-]|^\S*\/node_modules\b/.test(rest));
  const [key] = Object.entries(texts).find(([, text]) => strays(text)) ?? [];
  if (!key) return undefined;
  return (
    `${keyOf(name)}.${key} has an absolute path into the working tree, so this side used today's files there, ` +
    "not the revision's. Make the path relative to `cwd`."
  );
}
