import type { BadFrame } from '../../fixtures/record.js';
import type { ReportFiles } from './files.js';
import { html, type Html } from './html.js';
import { output, picture } from './parts.js';
import { duration, plural } from './wording.js';

/** The screen at the moment a watch failed. By the end of the run it usually looks healthy again. */
export function badFrame(files: ReportFiles, frame: BadFrame): Html {
  const { atMs, durationMs, count, text, path } = frame;
  return html`<figure class="bad-frame">
    <figcaption>
      <strong>First bad frame, on screen for ${duration(durationMs)}</strong>
      <span class="muted">At ${duration(atMs)} the watch saw ${plural(count, 'element')}${text ? ':' : '.'}</span>
    </figcaption>
    ${text && output(text)} ${path && picture(files, path, 'The screen at the first bad frame')}
  </figure>`;
}
