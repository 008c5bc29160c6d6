import type { Diff, Scenario } from '../results.js';
import type { ReportFiles } from './files.js';
import { html, type Content, type Html } from './html.js';
import { picture } from './parts.js';
import { shotPairs, SIDES, type ShotPair } from './specs.js';
import { plural, SIDE_NAMES } from './wording.js';

/** Each shot on both sides, then one over the other behind a slider, then the pixels that differ. */
export function shots(files: ReportFiles, scenario: Scenario): Content {
  const pairs = shotPairs(scenario);
  const isSame = ({ diff }: ShotPair): boolean => diff?.pixels === 0;
  // Beside a shot that differs, one that doesn't is only context.
  const drawn = pairs.map((pair) => {
    const isOpen = !isSame(pair) || pairs.every(isSame);
    return html`<details class="shot" ${isOpen && html`open`}>
      <summary>${pair.name} <span class="muted">${pair.diff && difference(pair.diff)}</span></summary>
      ${views(files, pair)}
    </details>`;
  });
  return pairs.length > 0 && [html`<h3>Shots</h3>`, drawn];
}

function views(files: ReportFiles, pair: ShotPair): Html {
  const { name, before, after, diff } = pair;
  const sides = SIDES.map((side) => {
    const path = pair[side];
    const absent = html`<p class="absent">This side did not take the shot.</p>`;
    return figure(SIDE_NAMES[side], path ? picture(files, path, `${SIDE_NAMES[side]}: ${name}`) : absent);
  });
  const comparisons = diff?.pixels !== 0 && [
    before && after && slider(files, name, before, after),
    diff && figure('Diff', picture(files, diff.path, `Diff: ${name}`)),
  ];
  const size = files.image((before ?? after)!)?.size;
  return html`<div class="views ${size && size.height > size.width && 'upright'}">${sides}${comparisons}</div>`;
}

function figure(caption: string, body: Html): Html {
  return html`<figure>
    <figcaption class="side-name">${caption}</figcaption>
    ${body}
  </figure>`;
}

function slider(files: ReportFiles, name: string, before: string, after: string): Content {
  if (!files.image(before) || !files.image(after)) return undefined;
  return figure(
    'Before ◂ slide ▸ after',
    html`<div class="slider">
      <div>${files.img(after, '')}</div>
      <div class="cover">${files.img(before, '')}</div>
      <input type="range" min="0" max="100" value="50" aria-label="Compare before and after: ${name}" />
    </div>`,
  );
}

function difference({ pixels, ratio }: Diff): string {
  if (pixels === 0) return 'the same on both sides';
  const share = ratio < 0.001 ? 'under 0.1' : (ratio * 100).toFixed(1);
  return `differs in ${plural(pixels, 'pixel')} (${share}%)`;
}
