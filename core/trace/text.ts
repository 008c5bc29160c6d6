// How text is compared from one run to the next, and how it is quoted.

/** A number, or a long word with a digit that is not a version: a UUID, a hash, `msg_01ab`. */
export const ID = /^\d+$|^(?=.*\d)(?!v\d)[\w%:-]{8,}$/;

/** A path with `*` for each id. */
export function withoutIds(path: string): string {
  return path.replace(/[^/]+/g, (segment) => (ID.test(segment) ? '*' : segment));
}

/** With `#` for each number, time and id. */
export function shapeOf(text: string): string {
  return text.replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '#' : word)).replace(/#(?:[ :./,]*#)+/g, '#');
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** What a request sends, also as it was before a form encoded it. */
export function decoded(sent: string): string {
  return `${sent} ${[...new URLSearchParams(sent).values()].join(' ')}`;
}

/** Whether `text` has words, and all of them are in `whole`, however that is encoded. */
export function hasWords(whole: string, text: string): boolean {
  const all = new Set(wordsOf(decoded(whole)));
  return wordsOf(text).length > 0 && wordsOf(text).every((word) => all.has(word));
}

/** Whether `text` has grown into `later`. Punctuation comes and goes while Markdown streams. */
export function continues(later: string, text: string): boolean {
  const start = wordsOf(text).join(' ');
  return later === text || (start.length >= 8 && !/\d$/.test(start) && wordsOf(later).join(' ').startsWith(start));
}

/** An uncaught error without what differs from run to run: ports, ids, counts. */
export function signatureOf(text: string): string {
  const line = text.trim().split('\n')[0]!;
  // React's production errors differ only in their number, which follows a #.
  return line.replace(/(?<![#\w-])[\w-]*\d[\w-]*/g, '*').slice(0, 200) || 'Error';
}

/** What has been scrubbed or masked in a stored text stands for any text. */
export const GAP = /\[redacted\]|‹(?:id|time|typed|number)›/;

export function fits(stored: string, text: string): boolean {
  const parts = stored.split(GAP).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return stored === text || (parts.length > 1 && new RegExp(`^${parts.join('.+?')}$`, 's').test(text));
}

/** Whether a schedule's `test` names the one with these titles, its groups' and its own. */
export function isTitled(titles: string[], test: string): boolean {
  return fits(test, titles.at(-1)!) || fits(test, titles.join(' › '));
}

export function quoted(text: string): string {
  const letters = [...new Intl.Segmenter().segment(text.slice(0, 400))].map(({ segment }) => segment);
  return `“${letters.length > 60 ? `${letters.slice(0, 59).join('').trimEnd()}…` : text}”`;
}

export function times(count: number): string {
  return ['never', 'once', 'twice'][count] ?? `${count} times`;
}

export function ordinal(n: number): string {
  const endings: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' };
  return `${n}${endings[new Intl.PluralRules('en', { type: 'ordinal' }).select(n)] ?? 'th'}`;
}
