import type { Scenario, SideResult } from '../results.js';
import { badFrame } from './bad-frame.js';
import type { ReportFiles } from './files.js';
import { html, type Content } from './html.js';
import { badge, bothSides, output, sideName } from './parts.js';
import { checkNames, checksOf } from './specs.js';

/** Each check, with what it found on each side. */
export function checks(files: ReportFiles, scenario: Scenario): Content {
  const rows = checkNames(scenario).map(
    (name) =>
      html`<div class="check">
        <h4>${name}</h4>
        ${bothSides((side) => [sideName(side), finding(files, scenario[side], name)])}
      </div>`,
  );
  return rows.length > 0 && [html`<h3>Checks</h3>`, rows];
}

function finding(files: ReportFiles, side: SideResult, name: string): Content {
  const made = side.runs.filter((run) => run.checks.some((check) => check.name === name));
  if (made.length === 0) return badge('quiet', 'not reached');
  const failedIn = made.filter((run) => run.checks.some((check) => check.name === name && !check.passed));
  const share = (count: number): string => (side.runs.length > 1 ? ` in ${count} of ${side.runs.length} runs` : '');
  if (failedIn.length === 0) return badge('good', `passed${share(made.length)}`);
  const failures = checksOf(side).filter((check) => check.name === name && !check.passed);
  const shown = failures.find((check) => check.badFrame?.path) ?? failures[0]!;
  return [
    badge('bad', `failed${share(failedIn.length)}`),
    shown.notFound && badge('warn', 'element not found'),
    shown.badFrame && badFrame(files, shown.badFrame),
    shown.message && output(shown.message),
  ];
}
