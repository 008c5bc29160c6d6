/** Colours, type, and the frame of the page. */
export const BASE_STYLES = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --well: #f3f4f7; --line: #dadee5; --ink: #191d25; --muted: #5a6373;
  --good: #116b39; --bad: #b92020; --warn: #8a5200; --accent: #5b35d0; --cold: #08678f; --hold: #f2a818;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace;
  --pad: 24px;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1217; --card: #181c23; --well: #212630; --line: #343b48; --ink: #e7eaf0; --muted: #9ca6b7;
    --good: #5fd68f; --bad: #ff8d85; --warn: #f4bd55; --accent: #b9a4ff; --cold: #6ccbf5; --hold: #d89a20;
  }
}
.good { --tone: var(--good); --mark: "✓"; }
.bad { --tone: var(--bad); --mark: "✕"; }
.warn { --tone: var(--warn); --mark: "!"; }
.quiet { --tone: var(--muted); --mark: "–"; }

* { box-sizing: border-box; min-width: 0; }
body {
  margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, Arial, sans-serif;
}
main { max-width: 1360px; margin: 0 auto; padding: 32px var(--pad) 80px; }
h1, h2, h3, h4, p, ul, ol, pre, figure { margin: 0; padding: 0; }
ul, ol { list-style: none; }
h1 { margin: 4px 0 12px; font-size: 36px; line-height: 1.15; letter-spacing: -0.02em; }
h2 { margin-top: 48px; font-size: 22px; line-height: 1.25; letter-spacing: -0.01em; }
h3 { margin-top: 28px; padding-top: 16px; border-top: 1px solid var(--line); font-size: 17px; }
h4 { margin: 14px 0 6px; font-size: 15px; }
a { color: var(--accent); }
code, pre { font: 13px/1.5 var(--mono); }
pre { margin-top: 8px; padding: 10px 12px; border-radius: 6px; background: var(--well); white-space: pre-wrap; }
samp { padding: 0 0.25em; border-radius: 4px; background: color-mix(in srgb, var(--ink) 9%, transparent); font: 0.9em var(--mono); }
summary { cursor: pointer; }
:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
.muted { color: var(--muted); font-weight: 400; }
.badge {
  display: inline-block; padding: 1px 10px; border-radius: 12px; font-size: 13px; font-weight: 600;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, var(--card));
}
.badge::before { content: var(--mark) / ""; margin-right: 6px; }
.badge + .badge { margin-left: 6px; }

.brand { font-weight: 700; }
.brand .muted { margin-left: 8px; }
.meanings { display: grid; gap: 4px; }
.command { margin-top: 16px; }
.command code {
  display: inline-block; margin-left: 6px; padding: 4px 10px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); white-space: pre-wrap; user-select: all;
}
nav, .scenario { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
nav { margin-top: 24px; }
nav li { display: flex; align-items: center; gap: 2px 24px; padding: 6px var(--pad); }
nav li + li { border-top: 1px solid var(--line); }
nav .title { flex: 1; font-weight: 500; }
nav .links { display: flex; flex-wrap: wrap; gap: 0 8px; max-width: 60%; }
nav a { min-width: 190px; padding: 6px 8px; border-radius: 6px; color: var(--ink); text-decoration: none; }
nav a:hover { background: var(--well); text-decoration: underline; }
.skipped { margin-top: 6px; }
.skipped li { padding: 2px var(--pad); }
.skipped .muted { margin-left: 8px; font-size: 13px; }
.origin { display: flex; justify-content: space-between; align-items: baseline; gap: 16px; margin-top: 2px; }
.origin a { flex: none; font-size: 13px; }

dialog {
  max-width: calc(100vw - 16px); max-height: calc(100dvh - 16px); padding: 8px; border: 1px solid var(--line);
  border-radius: 10px; background: var(--card); color: inherit;
}
dialog[open] { display: flex; flex-direction: column; gap: 8px; }
dialog::backdrop { background: #000b; }
dialog button { align-self: end; padding: 6px 16px; font: inherit; }
.full-size { overflow: auto; }
.full-size img { display: block; }

@media (max-width: 860px) {
  :root { --pad: 12px; }
  main { padding-top: 20px; }
  h1 { font-size: 26px; }
  h2 { margin-top: 36px; font-size: 19px; }
  .command code { display: block; margin: 4px 0 0; }
  nav li { display: block; padding-top: 10px; }
  nav .links { max-width: none; margin-left: -8px; }
  nav a { min-width: 0; }
}
`;
