import type { Lane, TimelineEvent } from '../../../server/model/timeline.js';
import { html, type Content, type Html } from '../html.js';
import { captionOf } from './captions.js';
import { BARS, isMoment, type Moment, type Row } from './moments.js';

export const MAX_LANES = 8;

/** Bars that overlap in one lane stand beside each other, this many pixels from its line. */
const BAR_OFFSETS = [0, 9, -9];

/** A span, by the rows that it covers. Its own ends may be among the omitted moments. */
interface Bar {
  event: TimelineEvent;
  first: number;
  last: number;
  offset: number;
  style: string;
}

/** Draws a sequence diagram one row at a time, so that each slice can grow with the text beside it. */
export class Drawing {
  readonly lanes: Lane[];
  private readonly bars: Bar[] = [];

  constructor(
    events: TimelineEvent[],
    private readonly rows: Row[],
  ) {
    const used = events.flatMap(({ lane, server }) => [lane, server ?? lane]);
    this.lanes = [...new Set<Lane>(['tab', 'gateway', 'backend', ...used])];
    if (this.lanes.length > MAX_LANES) this.lanes.splice(MAX_LANES - 1, Infinity, 'service:others');
    for (const event of events) if (BARS.includes(event.kind)) this.addBar(event);
  }

  slice(index: number): Html {
    const row = this.rows[index]!;
    const bars = this.bars
      .filter(({ first, last }) => first <= index && index <= last)
      .map((bar) => this.bar(bar, row));
    return html`<svg aria-hidden="true">${bars}${isMoment(row) && this.marks(row)}</svg>`;
  }

  private addBar(event: TimelineEvent): void {
    const { atMs, endMs = Infinity, lane } = event;
    const covers = (row: Row): boolean =>
      isMoment(row) && (row.event === event || (row.atMs > atMs && row.atMs < endMs));
    const first = this.rows.findIndex(covers);
    if (first < 0) return;
    const last = endMs === Infinity ? this.rows.length - 1 : this.rows.findLastIndex(covers);
    const taken = this.bars.filter((bar) => bar.event.lane === lane && bar.first <= last && first <= bar.last);
    const offset = BAR_OFFSETS.find((free) => taken.every((bar) => bar.offset !== free)) ?? 0;
    this.bars.push({ event, first, last, offset, style: captionOf({ event, edge: 'start', atMs, times: 1 }).style });
  }

  private bar({ event, offset, style }: Bar, row: Row): Html {
    const edge = isMoment(row) && row.event === event ? row.edge : 'whole';
    const [y1, y2] = [edge === 'start' ? '50%' : 0, edge === 'end' ? '50%' : '100%'];
    const x = this.x(event.lane);
    return html`<line
      class="bar ${style}"
      x1="${x}"
      x2="${x}"
      y1="${y1}"
      y2="${y2}"
      transform="translate(${offset})"
    />`;
  }

  private marks({ event, edge }: Moment): Content {
    const { kind, lane, failed, endedBy, direction } = event;
    const server = kind === 'hold' || kind === 'fault' ? (event.server ?? 'backend') : lane;
    // A service is called by the app or by the page, and the gateway cannot tell which: its arrows stop there.
    const client = server === 'backend' ? 'tab' : 'gateway';
    const [source, target]: [Lane, Lane] = direction === 'to-server' ? [client, server] : [server, client];
    switch (kind) {
      case 'frames':
        return this.arrow(source, target);
      case 'request':
        if (edge !== 'start' && failed) return [this.line(server, client), this.sign(client, 'cross')];
        return [edge !== 'end' && this.arrow(client, server), edge !== 'start' && this.arrow(server, client)];
      case 'hold':
        if (edge === 'start') return [this.line(source, lane), this.sign(lane, 'pause')];
        if (failed || endedBy === 'cut' || endedBy === 'drop' || endedBy === 'end') return this.sign(lane, 'cross');
        return [this.arrow(lane, this.releasedTo(event, source, target)), this.sign(lane, 'dot')];
      case 'check':
        return this.sign(lane, failed ? 'cross' : 'tick');
      case 'fault':
        return [direction && this.line(source, lane), this.sign(lane, 'cross')];
      case 'exit':
      case 'page-error':
        return this.sign(lane, 'cross');
      default:
        return this.sign(lane, 'dot');
    }
  }

  private releasedTo({ direction, endedBy }: TimelineEvent, source: Lane, target: Lane): Lane {
    const goesBack = direction === 'point' || (direction === 'to-server' && endedBy === 'respond');
    return goesBack ? source : target;
  }

  private arrow(from: Lane, to: Lane): Content {
    if (from === to) return undefined;
    const head = this.column(to) < this.column(from) ? 'M1 0l8-4v8z' : 'M-1 0l-8-4v8z';
    return [this.line(from, to), this.at(to, html`<path class="head" d="${head}" />`)];
  }

  private line(from: Lane, to: Lane): Html {
    return html`<line x1="${this.x(from)}" x2="${this.x(to)}" y1="50%" y2="50%" />`;
  }

  private sign(lane: Lane, shape: 'dot' | 'pause' | 'cross' | 'tick'): Html {
    if (shape === 'dot') return this.at(lane, html`<circle r="4.5" />`);
    const path = { pause: 'M-2-3v6M2-3v6', cross: 'M-3-3l6 6M3-3l-6 6', tick: 'M-3.5 0l2.5 3l4.5-6' }[shape];
    return this.at(lane, html`<circle r="8" /><path class="sign" d="${path}" />`);
  }

  private at(lane: Lane, shape: Html): Html {
    return html`<svg x="${this.x(lane)}" y="50%">${shape}</svg>`;
  }

  private column(lane: Lane): number {
    return this.lanes.includes(lane) ? this.lanes.indexOf(lane) : MAX_LANES - 1;
  }

  private x(lane: Lane): string {
    return `${((100 * (this.column(lane) + 0.5)) / this.lanes.length).toFixed(1)}%`;
  }
}
