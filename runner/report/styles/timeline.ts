import { MAX_LANES } from '../timeline/drawing.js';

// The page's policy forbids style attributes, so each number of lanes has a class.
const LANE_COUNTS = Array.from({ length: MAX_LANES }, (_, index) => `.lanes-${index + 1} { --lanes: ${index + 1}; }`);

// For names that would not fit side by side.
const UPRIGHT = 'display: flex; align-items: center; max-height: 72px; rotate: 180deg; writing-mode: vertical-rl;';

export const TIMELINE_STYLES = `
${LANE_COUNTS.join('\n')}
.timeline { --lane: 70px; --time: 52px; margin: 6px 0 12px; font-size: 13px; line-height: 18px; }
.timeline .plain, .timeline .gap { --tone: var(--muted); color: var(--muted); }
.timeline .step, .timeline .down { --tone: var(--ink); }
.timeline .held { --tone: var(--warn); }
.timeline .overtook { --tone: var(--accent); }
.timeline .failed { --tone: var(--bad); }
.timeline .passed { --tone: var(--good); }
.timeline .asleep { --tone: var(--cold); }
.timeline b { color: var(--tone); }
.which-run { font-size: 13px; }

.lanes, .moments li { display: grid; grid-template-columns: var(--time) min(var(--lanes) * var(--lane), 46%) 1fr; }
.lanes {
  align-items: end; padding: 6px 0; border-radius: 6px 6px 0 0;
  border: 1px solid var(--line); background: var(--well); font-size: 12px; font-weight: 600;
}
.lanes div { display: flex; align-items: end; }
.lanes div span { flex: 1; overflow: hidden; text-align: center; text-overflow: ellipsis; white-space: nowrap; }
.lanes-4 .lanes div span { font-size: 11px; }
.timeline:not(.lanes-2, .lanes-3, .lanes-4) .lanes div span { ${UPRIGHT} }
.time {
  align-self: center; color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; text-align: right;
  white-space: nowrap;
}
.lanes .time { align-self: end; }
.moments { border: 1px solid var(--line); border-top: 0; border-radius: 0 0 6px 6px; overflow: hidden; }
.moments li:is(.held, .overtook, .failed, .asleep, .down) { background: color-mix(in srgb, var(--tone) 7%, transparent); }
.moments summary, .moments .gap p { display: block; padding: 5px 8px 5px 0; }
.moments li[data-at]:hover { background: var(--well); }
.moments li[aria-current] { box-shadow: inset 4px 0 var(--accent), inset 0 0 0 1px var(--accent); }
.moments summary:focus-visible { outline-offset: -3px; }
.moments details > :not(summary) { margin: 0 8px 6px 0; font-size: 12px; text-indent: 0; }
.moments summary .muted { display: inline-block; }
.moments .gap p { padding-block: 2px; font-size: 12px; font-style: italic; }

/* A slice takes its height from the text beside it, never the other way round. */
.moments li > svg {
  width: 100%; height: 0; min-height: 100%; color: var(--tone);
  background: linear-gradient(90deg, transparent calc(50% - 1px), var(--line) 0 calc(50% + 1px), transparent 0)
    0 0 / calc(100% / var(--lanes)) 100%;
}
.moments svg { overflow: visible; fill: currentColor; }
.moments line { stroke: currentColor; stroke-width: 1.25; }
.moments :is(li.held, li.overtook) line:not(.bar) { stroke-width: 2.5; }
.moments .sign { fill: none; stroke: var(--card); stroke-width: 2; stroke-linecap: round; }
.moments .bar { stroke: color-mix(in srgb, var(--tone) 60%, var(--card)); stroke-width: 8; shape-rendering: crispEdges; }
.moments .bar.held { stroke: var(--hold); }
.moments .bar.down { stroke-dasharray: 3 3; }

.player {
  position: sticky; z-index: 2; top: 0; margin: 8px 0; padding: 6px 0; border-bottom: 1px solid var(--line);
  background: var(--card); font-size: 13px;
}
.panes { display: grid; grid-template-columns: 1fr 1fr; gap: 24px; }
.panes figcaption { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.screen { display: grid; place-items: center; min-height: min(36vh, 22vw); border-radius: 6px; background: var(--well); text-align: center; }
.screen img { max-width: 100%; max-height: 36vh; outline: 1px solid var(--line); }
.screen img:not([hidden]) + span { display: none; }
.holding { height: 3em; overflow: hidden; margin-top: 2px; color: var(--warn); font-weight: 600; }
.scrub { display: flex; align-items: center; gap: 12px; }
.scrub input { flex: 1; height: 28px; margin: 0; accent-color: var(--accent); cursor: ew-resize; }
.scrub output { flex: none; width: 7ch; font-variant-numeric: tabular-nums; text-align: right; }
.moments summary { scroll-margin-top: calc(36vh + 130px); }

.why { margin: 12px 0; font-size: 17px; }
.order .lanes, .order .moments li { grid-template-columns: var(--time) 120px 1fr; }
.order .moments p { padding: 5px 8px 5px 0; color: var(--ink); }
.order .failed p { color: var(--bad); font-weight: 600; }
.code { margin: 6px 0 12px; }
.code pre { margin-top: 4px; padding: 6px 0; overflow-x: auto; white-space: pre; }
.code pre > * { display: block; width: max-content; min-width: 100%; padding: 0 12px; border: 0; }

.race { margin-top: 8px; }
.events { max-height: 360px; overflow: auto; padding: 8px 12px; border-radius: 6px; background: var(--well); }
.events li { padding: 1px 0 1px 16px; font: 12px/1.5 var(--mono); text-indent: -16px; }

@media (max-width: 860px) {
  .timeline { --lane: 30px; --time: 42px; font-size: 12px; }
  .time { font-size: 11px; }
  .panes { gap: 8px; font-size: 11px; }
  .panes .side-name { display: block; }
  .screen img { max-height: 26vh; }
  .timeline:not(.order) .lanes div span { ${UPRIGHT} }
}
`;
