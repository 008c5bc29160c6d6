import { stripVTControlCharacters } from 'node:util';

/** Markup that is safe to put in a page as it is. */
export class Html {
  constructor(readonly source: string) {}
}

/** `false` and `undefined` render as nothing, so that `condition && part` works in a template. */
export type Content = Html | string | number | false | undefined | readonly Content[];

/** A template tag that escapes every value but `Html`. Attribute values must be quoted. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  // The templates' own indentation would be a fifth of a large report.
  const markup = parts.map((part) => part.replace(/\s*\n\s*/g, ' '));
  return new Html(markup.reduce((source, part, index) => source + render(values[index - 1]) + part));
}

function render(content: Content): string {
  if (content === false || content === undefined) return '';
  if (content instanceof Html) return content.source;
  if (typeof content === 'object') return content.map(render).join('');
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Drops terminal colours, and replaces control characters and those that reverse the text around them. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\t\r\n]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}
