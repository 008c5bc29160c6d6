import type { Results, Scenario } from '../results.js';
import type { ReportFiles } from './files.js';
import { html, type Content, type Html } from './html.js';
import { page } from './page.js';
import { badge, notice, output } from './parts.js';
import { scenarioDetails } from './scenario.js';
import { ran, specsOf, whySkipped, type Spec } from './specs.js';
import { headline, INTERRUPTED, plural, tally, VERDICTS } from './wording.js';

/** Later scenarios start folded, so that a large report opens quickly and can be scrolled. */
const OPEN_SCENARIOS = 10;
/** What the recordings may add to the page. Its scenarios share that. */
const SCREEN_BYTES = 40 * 2 ** 20;

/** The text of `report.html`. */
export function report(files: ReportFiles, results: Results): string {
  const all = specsOf(results.scenarios);
  const specs = all.filter(ran);
  const ordered = specs.flatMap((spec) => spec.scenarios);
  const idOf = (scenario: Scenario): string => `scenario-${ordered.indexOf(scenario) + 1}`;
  const sections = specs.map(({ title, file, scenarios }) => {
    const evidence = scenarios.map((scenario) =>
      scenarioDetails(
        files,
        scenario,
        idOf(scenario),
        ordered.indexOf(scenario) < OPEN_SCENARIOS,
        SCREEN_BYTES / ordered.length,
      ),
    );
    return html`<section>
      <h2>${title}</h2>
      <p class="muted origin"><code>${file}</code> <a href="#verdicts">All verdicts</a></p>
      ${evidence}
    </section>`;
  });
  return page(`holdframe: ${headline(results.scenarios, results.errors)}`, [
    header(results, all),
    overview(specs, idOf),
    skipped(
      all.filter((spec) => !ran(spec)),
      specs.length === 0,
    ),
    sections,
  ]);
}

function skipped(specs: Spec[], open: boolean): Content {
  if (specs.length === 0) return undefined;
  return html`<details class="more skipped" ${open && html`open`}>
    <summary>${plural(specs.length, 'spec')} skipped on both sides</summary>
    <ul>
      ${specs.map((spec) => html`<li>${spec.title} <span class="muted">${whySkipped(spec)}</span></li>`)}
    </ul>
  </details>`;
}

function header({ scenarios, errors = [], shard, command, incomplete }: Results, specs: Spec[]): Html {
  const meanings = tally(scenarios).map(({ verdict }) => {
    const { tone, meaning } = VERDICTS[verdict];
    return html`<li>${badge(tone, verdict)} <span class="muted">${meaning}</span></li>`;
  });
  const part = shard && ` · shard ${shard.current} of ${shard.total}`;
  return html`<header>
    <p class="brand">holdframe <span class="muted">${plural(specs.length, 'spec')}${part}</span></p>
    <h1>${headline(scenarios, errors)}</h1>
    ${incomplete && notice('warn', 'Incomplete', html`<p>${INTERRUPTED}</p>`)}
    ${errors.map((error) => notice('bad', 'Error outside the specs', output(error)))}
    <ul class="meanings">
      ${meanings}
    </ul>
    ${command && html`<p class="command"><span class="muted">To reproduce</span> <code>${command}</code></p>`}
  </header>`;
}

function overview(specs: Spec[], idOf: (scenario: Scenario) => string): Content {
  const rows = specs.map(({ title, scenarios }) => {
    const links = scenarios.map((scenario) => {
      const { verdict, project, warnings = [] } = scenario;
      const warned = warnings.length > 0 && badge('warn', plural(warnings.length, 'warning'));
      return html`<a href="#${idOf(scenario)}">${badge(VERDICTS[verdict].tone, verdict)} ${project} ${warned}</a>`;
    });
    return html`<li><span class="title">${title}</span> <span class="links">${links}</span></li>`;
  });
  if (rows.length === 0) return undefined;
  return html`<nav id="verdicts" aria-label="Verdicts">
    <ul>
      ${rows}
    </ul>
  </nav>`;
}
