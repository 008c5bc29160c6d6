/** One scenario: its sides, checks and shots. */
export const EVIDENCE_STYLES = `
.scenario { margin-top: 12px; scroll-margin-top: 84px; }
.scenario > summary { padding: 12px var(--pad); border-radius: 10px; }
.scenario > summary > * { margin-left: 6px; }
.evidence { padding: 0 var(--pad) var(--pad); }
.pair, .views { display: grid; grid-template-columns: 1fr 1fr; gap: 12px 24px; align-items: start; }
h3 + .pair { margin-top: 10px; }
.side-name {
  margin-right: 10px; color: var(--muted); font-size: 12px; font-weight: 700; letter-spacing: 0.05em;
  text-transform: uppercase;
}
.revision { padding: 12px 16px; border: 1px solid var(--line); border-radius: 8px; }
.revision p { margin-bottom: 6px; }
.repeats li { margin-top: 6px; font-size: 13px; }
.notice {
  margin-bottom: 12px; padding: 10px 14px; border-left: 4px solid var(--tone); border-radius: 6px;
  background: color-mix(in srgb, var(--tone) 9%, var(--card));
}
.notice > strong { color: var(--tone); }
.notice pre { margin-top: 4px; padding: 0; background: none; }
.more > summary { width: fit-content; padding: 6px 0; color: var(--muted); font-size: 13px; }
.more > pre { margin-top: 0; }
.absent { padding: 24px 12px; border: 1px dashed var(--line); border-radius: 6px; color: var(--muted); }

.zoom, .slider {
  display: block; width: fit-content; max-width: 100%; margin-top: 4px; padding: 0; overflow: hidden;
  border: 1px solid var(--line); border-radius: 6px; background: var(--well);
}
.zoom { cursor: zoom-in; }
.zoom img, .slider img { display: block; max-width: 100%; height: auto; }
.shot > summary { margin: 14px 0 6px; font-weight: 700; }
.views.upright { grid-template-columns: repeat(4, 1fr); }
.bad-frame { margin-top: 12px; }
.bad-frame strong { display: block; color: var(--bad); }
.bad-frame .zoom { margin-top: 8px; border: 2px solid var(--bad); }
.bad-frame img { width: auto; max-height: 560px; }
.story { display: grid; grid-template-columns: max-content 1fr; gap: 4px 8px; align-items: baseline; margin: 0 0 16px; font-size: 17px; }
.story strong, .wrong-time { color: var(--bad); }
.wrong-time { margin-top: 6px; font-weight: 600; }
dd { margin: 0; }
.difference {
  display: grid; grid-template-columns: max-content 1fr; gap: 6px 12px; margin: 8px 0 0; padding: 10px 12px;
  border-radius: 6px; background: var(--well); font-size: 13px;
}
.difference dt { color: var(--muted); }
.difference dd { font-family: var(--mono); white-space: pre-wrap; }
mark { border-bottom: 2px solid var(--tone); background: color-mix(in srgb, var(--tone) 20%, transparent); color: inherit; }
.moment { margin-top: 8px; font-size: 13px; }
.moment .zoom { position: relative; }
.moment img { width: auto; max-height: 560px; }
.moment svg { position: absolute; inset: 0; width: 100%; height: 100%; fill: none; stroke: #e0202a; stroke-width: 3px; }
.moment.good svg { stroke: #12a150; }
.moment rect { vector-effect: non-scaling-stroke; }

.slider { --at: 50%; position: relative; display: grid; }
.slider > div { grid-area: 1 / 1; }
.slider .cover { background: var(--well); clip-path: inset(0 calc(100% - var(--at)) 0 0); }
.slider::before, .slider::after {
  position: absolute; z-index: 1; left: var(--at); translate: -50%; background: var(--accent); pointer-events: none;
}
.slider::before { content: ""; width: 2px; height: 100%; }
.slider::after {
  content: "◂ ▸" / ""; top: calc(50% - 15px); width: 34px; border-radius: 15px; color: var(--card);
  font-size: 13px; line-height: 30px; text-align: center;
}
.slider input {
  position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: ew-resize; touch-action: pan-y;
}
.slider:has(:focus-visible) { outline: 3px solid var(--accent); outline-offset: 2px; }

@media (max-width: 860px) {
  .scenario > summary > .muted { display: block; margin: 2px 0 0; font-size: 13px; }
  .pair, .views { grid-template-columns: 1fr; gap: 12px; }
  .views.upright { grid-template-columns: 1fr 1fr; }
  .story, .difference { grid-template-columns: 1fr; gap: 2px; }
  .story { font-size: 15px; }
  .views .side-name { margin: 0; letter-spacing: 0; }
}
`;
