import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { HoldframeError, messageOf } from '../model/errors.js';

/** Reads one of holdframe's own files of schema 1. An error names the file and the field, and ends with `remedy`. */
export function readJsonFile<T>(file: string, shape: z.ZodType<T>, remedy: string): T {
  let data: unknown;
  try {
    // Unlike a Buffer's toString, a TextDecoder drops a byte order mark.
    data = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause =
      code === 'ENOENT' || code === 'ENOTDIR' ? 'does not exist' : `is not UTF-8 JSON (${messageOf(error)})`;
    throw new HoldframeError(`${file} ${cause}. ${remedy}`);
  }
  const schema = (data as { schema?: unknown } | null)?.schema;
  if (typeof schema === 'number' && schema > 1) {
    throw new HoldframeError(`${file} has schema ${schema}, and this holdframe reads schema 1. Upgrade holdframe.`);
  }
  const parsed = shape.safeParse(data);
  if (parsed.success) return parsed.data;
  // A misspelt key is also a missing one, and the first tells more.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  const field = z.core.toDotPath(issue.path) || 'the top level';
  throw new HoldframeError(`${file} is not valid at ${field}. ${issue.message}. ${remedy}`);
}
