import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { HoldframeError } from '../../server/model/errors.js';
import { liesInside } from '../report/files.js';

export function checkOut(out: string, shards: string[]): void {
  if (!shards.some((dir) => resolve(dir) === resolve(out))) return;
  throw new HoldframeError(`--out ${out} is one of the shards, which would be lost. Choose another folder.`);
}

/** The path of a file that a shard's `index`, such as its results.json, names. Throws unless the shard has it. */
export function fileNamedIn(index: string, file: string): string {
  const source = join(dirname(index), file);
  const refuse = (cause: string): never => {
    throw new HoldframeError(`${index} names ${file}, which is ${cause}.`);
  };
  if (!existsSync(source) || !statSync(source).isFile()) refuse("missing. Copy the shard's whole folder");
  if (!liesInside(dirname(index), source)) refuse('a link to outside its folder. Run that shard again');
  return source;
}
