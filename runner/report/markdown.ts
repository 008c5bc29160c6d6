import { printable } from './html.js';

/** GitHub-flavoured Markdown that is safe to publish as it is. */
export class Markdown {
  constructor(readonly source: string) {}
}

/**
 * A template tag that turns every value but `Markdown` into one line of plain text. No value may start a line.
 * It is not named `md`, because the formatter rewrites templates with that tag.
 */
export function gfm(parts: TemplateStringsArray, ...values: (Markdown | string | number)[]): Markdown {
  const rendered = values.map((value) => (value instanceof Markdown ? value.source : escape(String(value))));
  return new Markdown(parts.reduce((source, part, index) => source + rendered[index - 1]! + part));
}

function escape(text: string): string {
  return (
    printable(text)
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/[\\`*_[\]|~$#]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;')
      // GitHub finds mentions and issue numbers after it has undone the escapes. A word joiner hides them.
      .replace(/@(?=\w)|#(?=\d)/g, '$&&#8288;')
  );
}

export function join(parts: Markdown[], separator: string): Markdown {
  return new Markdown(parts.map((part) => part.source).join(separator));
}

export function table(head: Markdown[], rows: Markdown[][]): Markdown {
  const lines = [head, head.map(() => gfm`---`), ...rows].map((cells) => gfm`| ${join(cells, ' | ')} |`);
  return join(lines, '\n');
}

export function codeBlock(language: string, text: string): Markdown {
  const code = printable(text);
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return new Markdown(`${fence}${language}\n${code}\n${fence}`);
}

/** A link to a file of the results. Its path stays below their folder or `baseUrl`, whatever it spells. */
export function link(text: string, path: string, baseUrl?: string): Markdown {
  const segments = Buffer.from(path).toString().split('/').filter(Boolean).map(encodeURIComponent);
  const base = baseUrl === undefined ? undefined : new URL(baseUrl);
  const folder = base ? base.origin + base.pathname.replace(/\/*$/, '/') : '';
  const target = (folder + segments.join('/') + (base?.search ?? '')).replace(
    /[()|\\]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  );
  // Some renderers undo escaped brackets here, and then find links.
  return gfm`[${text.replace(/[[\]]/g, ' ')}](${new Markdown(target)})`;
}

export function image(alt: string, path: string, baseUrl?: string): Markdown {
  return gfm`!${link(alt, path, baseUrl)}`;
}
