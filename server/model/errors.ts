import { distance } from 'fastest-levenshtein';

/** A mistake in a call, a config or the app's set-up. Its message names the cause and the remedy. */
export class HoldframeError extends Error {
  override name = 'HoldframeError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Throws unless `value` is an object with only `known` keys. `where` is how the user would name it: `app.services.model`. */
export function checkKeys(where: string, value: unknown, known: readonly string[]): void {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new HoldframeError(`${where} must be an object with any of these keys: ${known.join(', ')}.`);
  }
  for (const key of Object.keys(value)) {
    if (known.includes(key)) continue;
    const near = nearestWord(key, known);
    const hint = near ? ` Did you mean \`${near}\`?` : '';
    throw new HoldframeError(`Unknown key \`${key}\` in ${where}.${hint} Known keys: ${known.join(', ')}.`);
  }
}

/** Throws unless `value` is absent or one of `allowed`. */
export function checkChoice(where: string, value: unknown, allowed: readonly string[]): void {
  if (value === undefined || allowed.includes(value as string)) return;
  const choices = allowed.map((choice) => `'${choice}'`).join(', ');
  throw new HoldframeError(`${where} is ${JSON.stringify(value)}. Use one of ${choices}.`);
}

/** Throws unless `value` is absent or a whole number from `least`. */
export function checkCount(where: string, value: unknown, least: number, most = Infinity): void {
  if (value === undefined || (Number.isInteger(value) && (value as number) >= least && (value as number) <= most))
    return;
  const shown = typeof value === 'number' ? value : JSON.stringify(value);
  throw new HoldframeError(
    `${where} is ${shown}. Use a whole number from ${least}${most < Infinity ? ` to ${most}` : ''}.`,
  );
}

/** A timer that is set to more fires at once. */
export const LONGEST_MS = 2 ** 31 - 1;

export function checkDuration(where: string, ms: unknown, least: number): void {
  checkCount(where, ms, least, (ms as number) > LONGEST_MS ? LONGEST_MS : Infinity);
}

export function checkStatus(where: string, status: unknown): void {
  checkCount(where, status, 200, 599);
}

export function checkFlag(where: string, value: unknown): void {
  if (value === undefined || typeof value === 'boolean') return;
  throw new HoldframeError(`${where} is ${JSON.stringify(value)}. Use true or false.`);
}

/** The known word that `word` is most likely a typo of. */
export function nearestWord(word: string, known: readonly string[]): string | undefined {
  const editsTo = (candidate: string): number => distance(word.toLowerCase(), candidate.toLowerCase());
  return known.filter((one) => editsTo(one) <= 2 || one.startsWith(word)).sort((a, b) => editsTo(a) - editsTo(b))[0];
}
