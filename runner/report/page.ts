import { createHash } from 'node:crypto';
import { html, Html, type Content } from './html.js';
import { SCRIPT } from './script.js';
import { BASE_STYLES } from './styles/base.js';
import { EVIDENCE_STYLES } from './styles/evidence.js';
import { TIMELINE_STYLES } from './styles/timeline.js';

const STYLES = BASE_STYLES + EVIDENCE_STYLES + TIMELINE_STYLES;

/** Should text ever get past the escaping, it still could not run, restyle the page or call out. */
const POLICY = [
  "default-src 'none'",
  'img-src data:',
  `style-src ${hashOf(STYLES)}`,
  `script-src ${hashOf(SCRIPT)}`,
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}

/** A whole document that needs no other file and no network. */
export function page(title: string, body: Content): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        ${new Html(`<meta http-equiv="Content-Security-Policy" content="${POLICY}">`)}
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        <link rel="icon" href="data:," />
        ${new Html(`<style>${STYLES}</style>`)}
      </head>
      <body>
        <main>${body}</main>
        <dialog aria-label="The picture at full size">
          <button type="button">Close</button>
          <div class="full-size" tabindex="0"></div>
        </dialog>
        ${new Html(`<script>${SCRIPT}</script>`)}
      </body>
    </html>`.source;
}
