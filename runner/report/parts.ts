import type { Side } from '../../server/process/config.js';
import type { ReportFiles } from './files.js';
import { html, type Content, type Html } from './html.js';
import { SIDES } from './specs.js';
import { clip, plural, SIDE_NAMES, type Tone } from './wording.js';

const SHOWN_LINES = 8;
const MAX_TEXT = 20_000;

/** A word in its colour. Each tone has a mark of its own too, so that colour is never the only sign. */
export function badge(tone: Tone, word: string): Html {
  return html`<span class="badge ${tone}">${word}</span>`;
}

export function sideName(side: Side): Html {
  return html`<span class="side-name">${SIDE_NAMES[side]}</span>`;
}

/** Before on the left and after on the right; on a narrow screen, one above the other. */
export function bothSides(part: (side: Side) => Content): Html {
  return html`<div class="pair">${SIDES.map((side) => html`<div class="${side}">${part(side)}</div>`)}</div>`;
}

/** Output as it was written. The tail of a long one, usually a call log, is folded away. */
export function output(text: string): Html {
  const lines = clip(text.trimEnd(), MAX_TEXT).split('\n');
  if (lines.length <= SHOWN_LINES + 2) return html`<pre>${lines.join('\n')}</pre>`;
  const rest = lines.slice(SHOWN_LINES);
  return html`<pre>${lines.slice(0, SHOWN_LINES).join('\n')}</pre>
    <details class="more">
      <summary>${plural(rest.length, 'more line')}</summary>
      <pre>${rest.join('\n')}</pre>
    </details>`;
}

export function notice(tone: Tone, heading: string, body: Content): Html {
  return html`<div class="notice ${tone}"><strong>${heading}</strong>${body}</div>`;
}

/** An image that opens at full size. */
export function picture(files: ReportFiles, path: string, alt: string): Html {
  const image = files.img(path, alt);
  if (!image) return html`<p class="absent">The image ${path} is missing or unreadable.</p>`;
  return zoomable(image);
}

export function zoomable(image: Content): Html {
  return html`<button type="button" class="zoom" title="Show at full size">${image}</button>`;
}

export function withCode(sentence: string): Content {
  return sentence.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html`<samp>${part}</samp>` : part));
}
