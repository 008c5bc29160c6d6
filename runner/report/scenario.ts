import type { RunResult, Scenario, SideResult } from '../results.js';
import { checks } from './checks.js';
import type { ReportFiles } from './files.js';
import { html, type Content, type Html } from './html.js';
import { badge, bothSides, notice, output, sideName } from './parts.js';
import { player } from './replay/player.js';
import { picturedRun, Replay } from './replay/replay.js';
import { shots } from './shots.js';
import { distinctRuns, firstFailure, outcomesOf, SIDES } from './specs.js';
import { storyOf } from './story.js';
import { timeline } from './timeline/index.js';
import { OUTCOMES, VERDICTS, viewportName } from './wording.js';

/** All the evidence of one spec at one viewport, with about `screenBytes` of its recordings. */
export function scenarioDetails(
  files: ReportFiles,
  scenario: Scenario,
  id: string,
  open: boolean,
  screenBytes: number,
): Html {
  const { verdict, reason, warnings = [], notes = [] } = scenario;
  const { tone, meaning } = VERDICTS[verdict];
  return html`<details class="scenario" id="${id}" ${open && html`open`}>
    <summary>
      ${badge(tone, verdict)} <strong>${viewportName(scenario)}</strong> <span class="muted">${meaning}</span>
    </summary>
    <div class="evidence">
      ${reason && notice(tone, `Why it is ${verdict}`, output(reason))} ${story(files, scenario)}
      ${warnings.map((warning) => notice('warn', 'Warning', html`<p>${warning}</p>`))}
      ${
        notes.length > 0 &&
        notice(
          'quiet',
          notes.length > 1 ? 'Notes' : 'Note',
          notes.map((note) => html`<p>${note}</p>`),
        )
      }
      ${bothSides((side) => html`<div class="revision">${sideName(side)}${revision(scenario[side], reason)}</div>`)}
      ${checks(files, scenario)} ${shots(files, scenario)} ${timelines(files, scenario, screenBytes)}
    </div>
  </details>`;
}

function story(files: ReportFiles, scenario: Scenario): Content {
  const told = storyOf(files, scenario);
  return (
    told &&
    html`<dl class="story">
      ${
        told.fault &&
        html`<dt class="side-name">The fault</dt>
          <dd>${told.fault}</dd>`
      }
      <dt class="side-name">The user saw</dt>
      <dd><strong>${told.saw}</strong></dd>
    </dl>`
  );
}

function revision(side: SideResult, toldAlready = ''): Html {
  const { label, commit, modified } = side.revision;
  const changes = modified ? ' with uncommitted changes' : '';
  const kinds = distinctRuns(side);
  const tone = kinds.length > 1 ? 'warn' : OUTCOMES[kinds[0]?.outcome ?? 'skipped'].tone;
  const reasons = new Set(side.runs.flatMap(({ reason }) => (reason && !toldAlready.includes(reason) ? [reason] : [])));
  return html`<p>
      <strong>${label}</strong> ${commit && html`<code class="muted">${commit.slice(0, 12)}</code>${changes}`}
    </p>
    ${badge(tone, outcomesOf(side))} ${kinds.length > 1 && repeats(side.runs)} ${[...reasons].map(output)}`;
}

function repeats(runs: RunResult[]): Html {
  const items = runs.map((run, index) => {
    const { tone, word } = OUTCOMES[run.outcome];
    return html`<li>Run ${index + 1} ${badge(tone, word)} ${firstFailure(run)?.name}</li>`;
  });
  return html`<ol class="repeats">
    ${items}
  </ol>`;
}

function timelines(files: ReportFiles, scenario: Scenario, screenBytes: number): Content {
  if (!SIDES.some((side) => scenario[side].runs.some((run) => run.timeline))) return undefined;
  const [before, after] = SIDES.map((side) => picturedRun(scenario[side].runs));
  const replay = before && after && new Replay(files, { before, after });
  return html`<h3>Timeline</h3>
    <div>
      ${replay && player(files, replay, screenBytes)}
      ${bothSides((side) => [sideName(side), timelinesOf(files, scenario[side])])}
    </div>`;
}

function timelinesOf(files: ReportFiles, side: SideResult): Content {
  if (side.runs.length === 0) return html`<p class="absent">This side did not run.</p>`;
  const pictured = picturedRun(side.runs)!;
  const kinds = distinctRuns({ ...side, runs: [pictured, ...side.runs] });
  return [...new Set(kinds)].map((run) => {
    const file = run.timeline ? files.timeline(run.timeline) : undefined;
    const which = `Run ${side.runs.indexOf(run) + 1} of ${side.runs.length}, which ${OUTCOMES[run.outcome].word}`;
    return [
      side.runs.length > 1 && html`<span class="muted which-run">${which}</span>`,
      file
        ? html`<div class="${run === pictured && 'pictured'}">${timeline(file)}</div>`
        : html`<p class="absent">This run has no timeline.</p>`,
    ];
  });
}
