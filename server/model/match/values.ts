import { HoldframeError } from '../errors.js';
import { show } from './match.js';

export function globToRegExp(glob: string): RegExp {
  const query = glob.indexOf('?');
  const source = glob.replace(/\/\*\*(?=\/)|\*\*|\*|[^\w/]/g, (token, at: number) => {
    if (token === '/**') return '(?:/.*)?';
    if (token === '**') return '.*';
    if (token === '*') return query >= 0 && at > query ? '.*' : '[^/?]*';
    return token.charCodeAt(0) < 128 ? `\\${token}` : token;
  });
  return new RegExp(`^${source}$`, 's');
}

/** Tests an origin by its host. In a string `*` stands for anything, and without a port it takes any. */
export function hostTest(wanted: string | RegExp): (origin: string) => boolean {
  const pattern = typeof wanted === 'string' ? globToRegExp(wanted.toLowerCase()) : wanted;
  return (origin) => {
    const url = URL.parse(origin);
    const port = url?.port || (url?.protocol === 'https:' ? 443 : 80);
    return url !== null && (equals(url.hostname, pattern) || equals(`${url.hostname}:${port}`, pattern));
  };
}

/** `search`, unlike `test`, keeps no state in a global RegExp. */
export function equals(actual: string | undefined, wanted: string | RegExp): boolean {
  return actual !== undefined && (typeof wanted === 'string' ? actual === wanted : actual.search(wanted) >= 0);
}

export function contains(actual: string, wanted: string | RegExp): boolean {
  return typeof wanted === 'string' ? actual.includes(wanted) : actual.search(wanted) >= 0;
}

export function matchesJson(actual: unknown, wanted: unknown): boolean {
  return actual !== undefined && isSubset(actual, wanted);
}

function isSubset(actual: unknown, wanted: unknown): boolean {
  if (typeof wanted === 'function') return ask(wanted as (value: unknown) => unknown, actual);
  if (wanted instanceof RegExp) return typeof actual === 'string' && equals(actual, wanted);
  if (typeof wanted !== 'object' || wanted === null) return actual === wanted;
  if (typeof actual !== 'object' || actual === null || Array.isArray(actual) !== Array.isArray(wanted)) return false;
  if (Array.isArray(wanted)) return wanted.every((item) => (actual as unknown[]).some((has) => isSubset(has, item)));
  return Object.entries(wanted).every(([key, item]) => isSubset((actual as Record<string, unknown>)[key], item));
}

/** Calls a user's predicate. */
export function ask<T>(predicate: (value: T) => unknown, value: T): boolean {
  let answer: unknown;
  try {
    answer = predicate(value);
  } catch (error) {
    throw new HoldframeError(
      `The predicate \`${show(predicate)}\` threw ${String(error)}. ` +
        'It sees all that the other keys match: narrow them, or make it return false for what it does not expect.',
      { cause: error },
    );
  }
  if (!(answer instanceof Promise)) return Boolean(answer);
  answer.catch(() => undefined);
  throw new HoldframeError(
    `The predicate \`${show(predicate)}\` is async, so it would match everything. Remove \`async\`.`,
  );
}
