import type { Check } from '../../fixtures/record.js';
import type { Side } from '../../server/process/config.js';
import type { Scenario, SideResult } from '../results.js';
import { differenceOf, EXPECTED, type Part } from './difference.js';
import type { ReportFiles } from './files.js';
import { html, type Content, type Html } from './html.js';
import { badge, bothSides, output, sideName, zoomable } from './parts.js';
import { picturedRun, Replay } from './replay/replay.js';
import { wrongTime } from './sentences.js';
import { checkNames, checksOf, firstFailure, SIDES } from './specs.js';
import { SIDE_NAMES } from './wording.js';

/** Each check, with what it found on each side. */
export function checks(files: ReportFiles, scenario: Scenario): Content {
  const rows = checkNames(scenario).map((name) => {
    const replay = replayOf(files, scenario, name);
    const screens =
      replay &&
      SIDES.some((side) => replay.screenAt(side, replay.wrong!.atMs)?.src) &&
      bothSides((side) => screen(files, scenario, replay, side));
    return html`<div class="check">
      <h4>${name}</h4>
      ${bothSides((side) => [sideName(side), finding(scenario[side], name, replay?.wrong?.side === side ? replay : undefined)])}
      ${screens}
    </div>`;
  });
  return rows.length > 0 && [html`<h3>Checks</h3>`, rows];
}

/** Both sides at the moment of a check that has a bad frame, or that was the first to fail. */
function replayOf(files: ReportFiles, scenario: Scenario, name: string): Replay | undefined {
  const [before, after] = SIDES.map((side) => picturedRun(scenario[side].runs));
  if (!before || !after) return undefined;
  const failed = [before, after].flatMap((run) =>
    run.checks.filter(
      (check) =>
        check.name === name && !check.passed && (check.badFrame ?? (run.recording && check === firstFailure(run))),
    ),
  );
  return failed[0] && new Replay(files, { before, after }, failed[0]);
}

function screen(files: ReportFiles, { viewport }: Scenario, replay: Replay, side: Side): Html {
  const { atMs, boxes, check, side: failing } = replay.wrong!;
  const { src, shot } = replay.screenAt(side, atMs) ?? {};
  const moment = check.badFrame ? 'at the first bad frame' : 'when the check failed';
  const title = shot
    ? `${SIDE_NAMES[side]}, at its nearest shot: ${shot}`
    : side === failing
      ? `${SIDE_NAMES[side]}, ${moment}`
      : `${SIDE_NAMES[side]} at the same step`;
  const box = boxes[side] ?? boxes.before ?? boxes.after;
  const outline =
    box &&
    viewport !== null &&
    !shot &&
    html`<svg viewBox="0 0 ${viewport.width} ${viewport.height}" aria-hidden="true">
      <rect x="${box.x - 5}" y="${box.y - 5}" width="${box.width + 10}" height="${box.height + 10}" rx="8" />
    </svg>`;
  return html`<figure class="moment ${side === failing ? 'bad' : 'good'}">
    <figcaption class="muted">${title}</figcaption>
    ${src ? zoomable([files.imgOf(src, title), outline]) : html`<p class="absent">This moment was not recorded.</p>`}
  </figure>`;
}

function finding(side: SideResult, name: string, replay: Replay | undefined): Content {
  const made = side.runs.filter((run) => run.checks.some((check) => check.name === name));
  if (made.length === 0) return badge('quiet', 'not reached');
  const failedIn = made.filter((run) => run.checks.some((check) => check.name === name && !check.passed));
  const share = (count: number): string => (side.runs.length > 1 ? ` in ${count} of ${side.runs.length} runs` : '');
  if (failedIn.length === 0) return badge('good', `passed${share(made.length)}`);
  const wrong = replay?.wrong;
  const shown = wrong?.check ?? checksOf(side).find((check) => check.name === name && !check.passed)!;
  const time = wrongTime(shown, wrong ? replay.tracks[wrong.side].timeline.events : []);
  const values = difference(shown);
  const message = shown.message && output(shown.message);
  return [
    badge('bad', `failed${share(failedIn.length)}`),
    shown.notFound && badge('warn', 'element not found'),
    time && html`<p class="wrong-time">${time}.</p>`,
    values,
    values && message
      ? html`<details class="more">
          <summary>The whole message</summary>
          ${message}
        </details>`
      : message,
  ];
}

/** Expected and received, with what sets them apart marked. */
export function difference(check: Check): Html | undefined {
  const found = differenceOf(check);
  const drawn = (parts: Part[]): Content =>
    parts.length === 0
      ? html`<span class="muted">nothing</span>`
      : parts.map(({ text, marked }) => (marked ? html`<mark>${text}</mark>` : text));
  return (
    found &&
    html`<dl class="difference">
      <dt>${EXPECTED[found.rule]}</dt>
      <dd class="good">${drawn(found.expected)}</dd>
      <dt>Received</dt>
      <dd class="bad">${drawn(found.received)}</dd>
    </dl>`
  );
}
