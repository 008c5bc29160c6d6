import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const DIR = process.env.DATA_DIR ?? path.join(tmpdir(), 'holdframe-demo');
mkdirSync(DIR, { recursive: true });

export function load<T>(name: string): T | undefined {
  const file = path.join(DIR, `${name}.json`);
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as T) : undefined;
}

/** In one step, so that a crash leaves the old value or the new. */
export function save(name: string, value: unknown): void {
  const file = path.join(DIR, `${name}.json`);
  writeFileSync(`${file}.new`, JSON.stringify(value));
  renameSync(`${file}.new`, file);
}
