// Takes each kind of text file through the door. Its escapes are undone for that, and its markup stays as it is.
import { isUtf8 } from 'node:buffer';
import { readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parseJson } from '../../server/model/content.js';
import { html } from '../report/html.js';
import { gfm } from '../report/markdown.js';
import { known, scrub, scrubData } from '../door.js';

/** The page's own script or styles, whose hashes are in its policy; a tag; text. */
const HTML_PART = /<(script|style)>.*?<\/\1>|(<[^>]*>)|([^<]+)/gs;
const TEXT_ATTRIBUTE = /(?<= (?!(?:class|id|style|type|name|content|data-same)=)[\w-]+=")(?!data:)[^"]+/g;
/** A code block; a link's target or a tag; text, in which every sign of markup is escaped. */
const MARKDOWN_PART = /^((`{3,}).*?^\2$)|\]\(\S*\)|<[^>\n]*>|((?:\\.|&#\d+;|[^\\`*[\]|#<>\n])+)/gms;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#8288': '' };

export function scrubFile(dir: string, file: string): void {
  const bytes = readFileSync(join(dir, file));
  if (!isUtf8(bytes)) return;
  const text = bytes.toString();
  const format = { '.json': scrubJson, '.html': scrubHtml, '.md': scrubMarkdown }[extname(file)];
  // The rest is code, in which a path means something.
  writeFileSync(join(dir, file), format ? format(text, dir) : known.hide(text));
}

function scrubJson(text: string, dir?: string): string {
  const data = parseJson(text);
  if (typeof data !== 'object') return scrub(text);
  return JSON.stringify(scrubData(data, dir), null, /^.\n/.test(text) ? 2 : 0) + /\n?$/.exec(text.slice(-1))![0];
}

function scrubHtml(source: string): string {
  const clean = (escaped: string, how: (text: string) => string): string => {
    const text = withoutEntities(escaped);
    const scrubbed = how(text);
    return scrubbed === text ? escaped : html`${scrubbed}`.source;
  };
  return source.replace(HTML_PART, (part, _, tag?: string, text?: string) => {
    return tag?.replace(TEXT_ATTRIBUTE, (value) => clean(value, scrubJson)) ?? (text ? clean(text, scrub) : part);
  });
}

export function scrubMarkdown(source: string): string {
  return source.replace(MARKDOWN_PART, (part, code?: string, _?: string, escaped?: string) => {
    if (!escaped) return code ? scrub(code) : part;
    const text = withoutEntities(escaped.trim().replace(/\\(.)/g, '$1'));
    const clean = scrub(text);
    return clean === text ? part : part.replace(escaped.trim(), () => gfm`${clean}`.source);
  });
}

function withoutEntities(text: string): string {
  return text.replace(
    /&(amp|lt|gt|quot|#\d+);/g,
    (_, name: string) => ENTITIES[name] ?? String.fromCodePoint(Number(name.slice(1))),
  );
}
