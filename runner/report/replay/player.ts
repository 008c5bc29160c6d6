import type { Side } from '../../../server/process/config.js';
import type { ReportFiles } from '../files.js';
import { html, type Content, type Html } from '../html.js';
import type { Span } from '../sentences.js';
import { SIDES } from '../specs.js';
import { isMoment, rowsOf } from '../timeline/moments.js';
import { SIDE_NAMES } from '../wording.js';
import type { Anchor } from './clock.js';
import type { Replay } from './replay.js';

const MOST_SCREENS = 120;

/** What the page's script needs to show any moment. */
export interface PlayerData {
  anchors: Anchor[];
  /** The shared times at which the slider stops. */
  stops: number[];
  /** The shared time that it starts at. */
  startMs: number;
  /** `id` names the element that has the picture. */
  tracks: Record<Side, { screens: { atMs: number; id?: string }[]; spans: Span[]; steps: [number, string][] }>;
}

/** Both screens at one moment, and a slider to choose it. It carries about `bytes` of pictures, the most telling first. */
export function player(
  files: ReportFiles,
  replay: Replay,
  bytes: number,
  names: Record<Side, string> = SIDE_NAMES,
): Html {
  const kept = new Set<string | undefined>();
  for (let count = 1; count <= MOST_SCREENS; count = Math.ceil(count * 1.5)) {
    const wanted = replay.highlights(count).flatMap((ms) => SIDES.map((side) => replay.screenAt(side, ms)?.src));
    if (count > 1 && [...new Set(wanted)].reduce((sum, src) => sum + (src?.length ?? 0), 0) > bytes) break;
    kept.clear();
    for (const src of wanted) kept.add(src);
  }
  const pictures: Content[] = [];
  const trackOf = (side: Side): PlayerData['tracks'][Side] => {
    const { screens, spans, steps } = replay.tracks[side];
    return {
      screens: screens.map(({ atMs, src }) => {
        if (!src || !kept.has(src)) return { atMs };
        const { id, carrier } = files.keep(src);
        pictures.push(carrier);
        return { atMs, id };
      }),
      spans: spans.slice(0, 200),
      steps: steps.slice(0, 400).map(({ atMs, caption }) => [atMs, caption]),
    };
  };
  const stops = replay.times(({ screens, timeline }) => [
    ...screens.filter(({ src }) => kept.has(src)),
    ...rowsOf(timeline.events).filter(isMoment),
  ]);
  const startMs = replay.wrong?.atMs ?? stops.at(-1) ?? 0;
  const data: PlayerData = {
    anchors: replay.anchors,
    stops: [...new Set([...stops, startMs])].sort((a, b) => a - b),
    startMs,
    tracks: { before: trackOf('before'), after: trackOf('after') },
  };
  const panes = SIDES.map(
    (side) =>
      html`<figure class="${side}">
        <figcaption><span class="side-name">${names[side]}</span><span class="muted step"></span></figcaption>
        <div class="screen">
          <img alt="${names[side]} at this moment" /><span class="muted">No picture of this moment</span>
        </div>
        <p class="holding"></p>
      </figure>`,
  );
  return html`<div class="player" data-replay="${JSON.stringify(data)}">
    <div class="panes">${panes}</div>
    <div class="scrub">
      <input type="range" max="${data.stops.length - 1}" aria-label="Moment of the race" /><output></output>
    </div>
    ${pictures}
  </div>`;
}
