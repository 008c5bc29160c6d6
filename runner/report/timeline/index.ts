import type { Lane, TimelineEvent } from '../../../server/model/timeline.js';
import type { TimelineFile } from '../../results.js';
import { html, type Content, type Html } from '../html.js';
import { brief, clip, duration, plural } from '../wording.js';
import { captionOf, lengthOf } from './captions.js';
import { Drawing } from './drawing.js';
import { isAsset, isMoment, rowsOf, type Gap, type Moment } from './moments.js';

const MAX_LISTED = 500;
const MAX_CONTENT = 2000;

/** One run as a sequence diagram: time runs down, and what overtakes a hold crosses its bar. */
export function timeline(file: TimelineFile): Html {
  const events = file.events.toSorted((a, b) => a.atMs - b.atMs);
  const rows = rowsOf(events);
  const drawing = new Drawing(events, rows);
  const items = rows.map((row, index) =>
    isMoment(row) ? momentRow(row, drawing.slice(index)) : gapRow(row, drawing.slice(index)),
  );
  return html`<div class="timeline lanes-${drawing.lanes.length}">
    <div class="lanes" aria-hidden="true">
      <span class="time">ms</span>
      <div>${drawing.lanes.map((lane) => html`<span>${laneName(lane)}</span>`)}</div>
    </div>
    <ol class="moments" aria-label="What happened, in order">
      ${items}
    </ol>
    ${races(events)} ${eventList(events)}
  </div>`;
}

function laneName(lane: Lane): string {
  return lane.replace(/^service:/, '');
}

function milliseconds(atMs: number): string {
  return Math.round(atMs).toLocaleString('en-US');
}

function momentRow(moment: Moment, slice: Html): Html {
  const { style, verb, subject, note } = captionOf(moment);
  const aside = [note && clip(note, 100), moment.times > 1 && `×${moment.times}`].filter(Boolean).join(', ');
  return html`<li class="${style}" data-at="${moment.atMs}">
    <span class="time">${milliseconds(moment.atMs)}</span>${slice}
    <details>
      <summary>
        ${verb && html`<b>${verb}</b>`} ${subject && brief(subject)}
        ${aside && html`<span class="muted">${aside}</span>`}
      </summary>
      <p class="muted">${clip(describe(moment.event), 400)}</p>
      ${contentOf(moment.event)}
    </details>
  </li>`;
}

function contentOf({ content }: TimelineEvent): Content {
  return content && html`<pre>${clip(content, MAX_CONTENT)}</pre>`;
}

function gapRow({ omitted, ms }: Gap, slice: Html): Html {
  const parts = [omitted > 0 && plural(omitted, 'more event'), ms >= 1 && duration(ms)];
  return html`<li class="gap">
    <span class="time" aria-hidden="true">⋮</span>${slice}
    <p>${parts.filter(Boolean).join(' in ')}${omitted === 0 && ' later'}</p>
  </li>`;
}

/** What got past each hold, in words. It is evidence, and need not be the cause. */
function races(events: TimelineEvent[]): Content {
  const overtakers = events.filter((event) => event.overtook !== undefined && !isAsset(event));
  const holds = new Set(events.filter(({ kind }) => kind === 'hold').map(({ label }) => label));
  const overtaken = [...holds].filter((held) => overtakers.some((event) => event.overtook === held));
  return overtaken.slice(0, 3).map((held) => {
    const all = [...new Set(overtakers.filter((event) => event.overtook === held).map((event) => event.label))];
    const labels = all.filter((label) => !all.some((frame) => frame.endsWith(` on ${label}`)));
    const named = labels
      .slice(0, 3)
      .map((label, index) => [index > 0 && ', ', html`<b class="overtook">${brief(label)}</b>`]);
    const rest = labels.length > 3 && ` and ${labels.length - 3} more`;
    return html`<p class="race"><b class="held">${brief(held)}</b> was overtaken by ${named}${rest}.</p>`;
  });
}

function eventList(events: TimelineEvent[]): Html {
  const items = events
    .slice(0, MAX_LISTED)
    .map((event) => html`<li data-at="${event.atMs}">${clip(describe(event), 400)}${contentOf(event)}</li>`);
  const rest = events.length - items.length;
  return html`<details class="more">
    <summary>${plural(events.length, 'event')} as text</summary>
    <ol class="events" tabindex="0">
      ${items} ${rest > 0 && html`<li>${plural(rest, 'more event')}: see this run's timeline file.</li>`}
    </ol>
  </details>`;
}

function describe(event: TimelineEvent): string {
  const { atMs, endMs, lane, kind, label, count, detail, failed, forwarded, endedBy, overtook } = event;
  const facts = [
    count !== undefined && plural(count, 'frame'),
    endMs !== undefined && duration(lengthOf(event)),
    failed && 'failed',
    forwarded && `forwarded ${forwarded}`,
    endedBy && `ended by ${endedBy}`,
    overtook && `overtook ${overtook}`,
    detail,
  ].filter(Boolean);
  return `${milliseconds(atMs)} ms, ${laneName(lane)}, ${kind}: ${label}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`;
}
