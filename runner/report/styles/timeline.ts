import { MAX_LANES } from '../timeline/drawing.js';

// The page's policy forbids style attributes, so each number of lanes has a class.
const LANE_COUNTS = Array.from({ length: MAX_LANES }, (_, index) => `.lanes-${index + 1} { --lanes: ${index + 1}; }`);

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
  position: sticky; z-index: 1; top: 0; align-items: end; padding: 6px 0; border-radius: 6px 6px 0 0;
  border: 1px solid var(--line); background: var(--well); font-size: 12px; font-weight: 600;
}
.lanes div { display: flex; }
.lanes div span { flex: 1; overflow: hidden; text-align: center; text-overflow: ellipsis; white-space: nowrap; }
.time {
  align-self: center; color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; text-align: right;
  white-space: nowrap;
}
.lanes .time { align-self: end; }
.moments { border: 1px solid var(--line); border-top: 0; border-radius: 0 0 6px 6px; overflow: hidden; }
.moments li:is(.held, .overtook, .failed, .asleep, .down) { background: color-mix(in srgb, var(--tone) 7%, transparent); }
.moments p { padding: 5px 8px 5px 0; }
.moments .muted { display: inline-block; }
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

.race { margin-top: 8px; }
.events { max-height: 360px; overflow: auto; padding: 8px 12px; border-radius: 6px; background: var(--well); }
.events li { padding: 1px 0 1px 16px; font: 12px/1.5 var(--mono); text-indent: -16px; }

@media (max-width: 860px) {
  .timeline { --lane: 30px; --time: 42px; font-size: 12px; }
  .time { font-size: 11px; }
  .lanes div { align-items: end; }
  .lanes div span {
    display: flex; align-items: center; max-height: 72px; rotate: 180deg; writing-mode: vertical-rl;
  }
}
`;
