import type { RunRecord } from '../../fixtures/record.js';
import type { RevisionInfo, Side } from '../../server/process/config.js';
import { writeDiffs } from '../output/diff.js';
import { slug } from '../output/paths.js';
import { storeRun, type StoredRun } from '../output/store-run.js';
import type { Plan, Spec } from '../playwright/messages.js';
import type { PlaywrightReport } from '../playwright/run.js';
import { SIDES } from '../report/specs.js';
import type { RunResult, Scenario, SideResult } from '../results.js';
import { scrubberFor } from '../scrub.js';
import { verdictOf } from './verdict.js';
import { warningsOf } from './warnings.js';

type Named = Pick<Scenario, 'title' | 'titlePath' | 'file' | 'line' | 'project' | 'viewport'>;

interface Entry {
  named: Named;
  isGuard: boolean;
  folder: string;
  runs: Record<Side, StoredRun[]>;
  revisions: Partial<Record<Side, RevisionInfo>>;
}

/** Gathers the runs of both sides, with their files in `dir`, and makes scenarios of them. */
export class RunCollector {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly dir: string) {}

  /** Returns the spec's names as the evidence has them. */
  add(side: Side, plan: Plan, spec: Spec, repeat: number, record: RunRecord): Named {
    const entry = this.entries.get(spec.id) ?? newEntry(plan, spec, record);
    this.entries.set(spec.id, entry);
    entry.named.viewport = record.viewport ?? entry.named.viewport;
    entry.revisions[side] ??= record.revision;
    entry.runs[side][repeat] = storeRun(this.dir, `${entry.folder}/${side}-${repeat + 1}`, record);
    return entry.named;
  }

  runs(side: Side): RunResult[] {
    return [...this.entries.values()].flatMap(({ runs }) => runs[side].map(({ result }) => result));
  }

  async scenarios(reports: Record<Side, PlaywrightReport>, signal: AbortSignal): Promise<Scenario[]> {
    const scenarios: Scenario[] = [];
    for (const entry of this.entries.values()) {
      signal.throwIfAborted();
      const before = sideOf(entry, 'before', reports.before);
      const after = sideOf(entry, 'after', reports.after);
      const runs = { before: before.runs, after: after.runs };
      const { verdict, reason } = verdictOf(runs, entry.isGuard);
      const recorded = SIDES.flatMap((side) => entry.runs[side].flatMap(({ warnings }) => warnings));
      const warnings = [...new Set([...warningsOf(verdict, runs, reports.before.plan), ...recorded])];
      const diffs = await writeDiffs(this.dir, entry.folder, before.runs, after.runs);
      scenarios.push({ ...entry.named, verdict, reason, warnings, before, after, diffs });
    }
    return scenarios;
  }
}

function newEntry(plan: Plan, spec: Spec, record: RunRecord): Entry {
  const scrub = scrubberFor(plan);
  const titlePath = spec.titlePath.map(scrub);
  const title = titlePath.at(-1)!;
  const project = scrub(spec.project);
  return {
    named: {
      title,
      titlePath,
      file: scrub(spec.file),
      line: spec.line,
      project,
      viewport: record.viewport ?? spec.viewport,
    },
    isGuard: spec.tags.includes('@guard'),
    folder: `runs/${[slug(title), slug(project), spec.id.slice(0, 10)].filter(Boolean).join('-')}`,
    runs: { before: [], after: [] },
    revisions: {},
  };
}

function sideOf(entry: Entry, side: Side, { plan, errors }: PlaywrightReport): SideResult {
  const revision = entry.revisions[side] ?? { label: '' };
  const runs = entry.runs[side].map(({ result }) => result);
  if (runs.length > 0) return { revision, runs };
  const reason = plan.loaded
    ? 'The spec exists on the other side only. Its title must not depend on the time, on chance or on the app.'
    : `It never ran. ${errors[0]}`;
  return { revision, runs: [{ outcome: 'broken', reason, checks: [], shots: [] }] };
}
