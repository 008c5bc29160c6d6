// All that a call prints, draws or publishes comes through here, where the secrets of all its runs are remembered.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Scrubber } from '../fixtures/secrets/scrub.js';
import { secretsOfEnvFiles } from '../fixtures/secrets/secrets.js';

/** The keys whose values are holdframe's own words. A password that is spelled the same must not break a file. */
const OWN_WORDS =
  /^(outcome|verdict|lane|kind|direction|endedBy|forwarded|commit|action|oracle|stopped|from|symptom|measure|moment|result)$/;

/** What the call knows so far. It is only ever in this process's memory. */
export const known = new Scrubber();

/** Text without any secret that is known by now, and without paths of this machine. */
export function scrub(text: string): string {
  return known.scrub(text);
}

/** A project's folder, and the secrets in its `.env` files. */
export function learnProject(dir: string): void {
  known.learn({ paths: [dir], values: secretsOfEnvFiles(dir) });
}

/** A scrubbed copy of JSON data. The names of files in `dir` stay, since they were scrubbed when they were made. */
export function scrubData<T>(data: T, dir?: string): T {
  const json = JSON.stringify(data, (key, value: unknown) => {
    if (typeof value !== 'string' || key === 'jpeg' || (OWN_WORDS.test(key) && /^[\w-]+$/.test(value))) return value;
    // A project in /app may well have a URL that starts the same.
    const clean = key === 'url' ? known.hide(value) : scrub(value);
    return clean !== value && dir && /^\w[\w./-]*$/.test(value) && existsSync(join(dir, value)) ? value : clean;
  });
  return JSON.parse(json) as T;
}

/** Hides the secrets in all that this process prints from now on. Paths stay: a printed command has to run here. */
export function guardTerminal(): void {
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as (text: string, ...rest: unknown[]) => boolean;
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      const text = typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString();
      // A colour may begin in the middle of a secret.
      const plain = stripVTControlCharacters(text);
      const clean = known.hide(plain);
      return write(clean === plain ? text : clean, ...rest);
    };
  }
  // Node would print it past the streams.
  process.on('uncaughtException', (error) => {
    console.error(error);
    process.exit(1);
  });
}
